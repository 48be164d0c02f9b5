import { createDataFrame, DataFrameType, FieldType, type DataFrame, type FieldConfig } from '@grafana/data';
import { stageNamed } from '../../descheduler/stages';
import { LINE_TITLES } from '../../descheduler/verdicts';
import type { NodeFolding } from '../../model/deschedulerOptions';
import { NODE_GROUP } from '../../model/labels';
import type { Query } from '../../model/query';
import type { Run } from '../../model/run';
import type { LiveAnswer, LiveSeries } from '../../descheduler/queries/series';
import { runPoint } from '../../series/points';
import { legends } from '../frames/legends';
import { lineColour } from '../frames/lineColour';
import { trendFrames } from '../frames/trendFrames';
import { VERDICT_COLOURS } from './liveTableFrame';

const NAME_OF_NODES: Record<NodeFolding, string> = { node: '{{node}}', nodeGroup: '{{node_group}}', all: '' };
const COLOURS = new Map(Object.entries({ ...VERDICT_COLOURS, [LINE_TITLES.high]: 'text', [LINE_TITLES.low]: 'gray' }));
const WHAT_IF_STYLE = { lineStyle: { fill: 'dash', dash: [6, 4] } };
const LINE_STYLE = { lineStyle: { fill: 'dot', dash: [0, 6] }, lineWidth: 2, fillOpacity: 0, showPoints: 'never' };

/** In the data plane's `timeseries-multi` form. A what-if is dashed, in the colour of today's line. */
export function liveFrames({ times, series }: LiveAnswer, query: Query): DataFrame[] {
  const variants = byVariant(series);
  return variants.flatMap((lines) => {
    const names = lines.map((line) => legends([labelsOf(line)], legendOf(line, query))[0]);
    return lines.map((line, index) => {
      const paired = variants.length > 1 ? lineColour(index) : undefined;
      const colour = COLOURS.get(line.title) ?? paired;
      const config: FieldConfig = {
        displayNameFromDS: names[index],
        unit: 'none',
        ...(colour && { color: { mode: 'fixed', fixedColor: colour } }),
        custom: { ...(line.shows === 'line' && LINE_STYLE), ...(line.whatIf && WHAT_IF_STYLE) },
      };
      return createDataFrame({
        fields: [
          { name: 'time', type: FieldType.time, values: times },
          { name: 'value', type: FieldType.number, labels: labelsOf(line), config, values: line.values },
        ],
        meta: { type: DataFrameType.TimeSeriesMulti, typeVersion: [0, 1] },
      });
    });
  });
}

/** Drawn as a trend is, with the same times and the same links to the runs. */
export function perRunFrames(job: string, runs: Run[], { series }: LiveAnswer, query: Query): DataFrame[] {
  const { stage, overRun, by } = query.descheduler;
  const legend = query.legend.trim() || joined('{{job}}', NAME_OF_NODES[by], '{{stat}} over the run');
  return byVariant(series).flatMap((lines) =>
    trendFrames(
      lines.map((line) => ({
        job,
        metric: stageNamed(stage).title,
        labels: { ...line.labels, ...variantLabel(line) },
        stat: overRun,
        unit: '',
        points: runs.map((run, index) => runPoint(run, line.values[index], [])),
      })),
      { legend: legend + suffixOf(lines[0]), alwaysNamed: [], range: [runs[0].start, runs[runs.length - 1].start] }
    )
  );
}

function byVariant(series: LiveSeries[]): LiveSeries[][] {
  return [false, true]
    .map((whatIf) => series.filter((line) => line.whatIf === whatIf))
    .filter(({ length }) => length > 0);
}

const variantLabel = ({ whatIf }: LiveSeries) => (whatIf ? { constants: 'what-if' } : undefined);
const labelsOf = (line: LiveSeries) => ({ metric: line.title, ...line.labels, ...variantLabel(line) });
const suffixOf = ({ whatIf }: LiveSeries) => (whatIf ? ' (what-if)' : '');
const joined = (...parts: string[]) => parts.filter(Boolean).join(' · ');

function legendOf(line: LiveSeries, { legend, descheduler }: Query): string {
  const nodes = NAME_OF_NODES[descheduler.by];
  const template = {
    stage: legend.trim() || (NODE_GROUP in line.labels ? nodes : '{{metric}}'),
    verdict: legend.trim() || joined(nodes, '{{verdict}}'),
    line: '{{metric}}',
  }[line.shows];
  return template + suffixOf(line);
}
