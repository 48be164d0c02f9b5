/** An incident's first series around its change, for a Trend panel. Its axis counts runs, so no time range can hide it. */
import { FieldType, type DataFrame, type Field } from '@grafana/data';
import type { IncidentsAnswer } from '../../answers/incidents';
import { dayOf } from '../../model/formatTime';
import type { Query } from '../../model/query';
import { grafanaUnit } from '../../model/units';
import { domainOf } from '../../report/chartDomain';
import { chartsOf } from '../../report/memberCharts';
import { createContext } from '../../series/engine';
import type { PanelContext } from './queryKind';

const LEVEL = { drawStyle: 'line', showPoints: 'never', lineWidth: 2, fillOpacity: 0 };

export async function stepFrames(
  { engine, scope }: PanelContext,
  query: Query,
  answer: IncidentsAnswer
): Promise<DataFrame[]> {
  const [headline] = answer.incidents[0].members;
  const chart = (await chartsOf(engine, query, [headline], answer.jobs, createContext({ signal: scope.signal }))).get(
    headline
  );
  if (!chart) {
    return [];
  }
  const { runs, levels, edge, title, caption } = chart;
  const [min, max] = domainOf(chart);
  const scale = { unit: grafanaUnit(chart.unit), min, max };
  const levelAt = (at: number) => {
    const level = levels.findLast(({ from, to }) => from <= at && at <= to);
    return level ? level.start + ((level.end - level.start) * (at - level.from)) / (level.to - level.from || 1) : null;
  };
  const field = (name: string, values: Array<number | null>, config: Field['config']): Field => ({
    name,
    type: FieldType.number,
    values,
    config,
  });
  const axis = {
    custom: { axisLabel: `Runs from the first bad one, on ${dayOf(headline.firstRun.start)}` },
    decimals: 0,
  };
  const fields = [
    field(
      'run',
      runs.map((_, at) => at - (edge?.at ?? 0)),
      axis
    ),
    field(
      'value',
      runs.map(({ value }) => value),
      { ...scale, displayNameFromDS: title }
    ),
    field(
      'level',
      runs.map((_, at) => levelAt(at)),
      { ...scale, displayNameFromDS: caption, custom: LEVEL }
    ),
  ];
  return [{ length: runs.length, fields: levels.length > 0 ? fields : fields.slice(0, 2) }];
}
