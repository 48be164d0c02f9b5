/** Trends in the data plane's `timeseries-multi` form: a frame for each line, with one number field in each. */
import { DataFrameType, FieldType, type DataFrame, type Field, type FieldConfig } from '@grafana/data';
import { max } from 'd3-array';
import type { Labels } from '../../model/labels';
import type { Point } from '../../series/points';
import type { TrendSeries } from '../../answers/trend';
import { shortCommit } from '../../answers/columns';
import { grafanaUnit } from '../../model/units';
import { fieldLabels, legends } from './legends';
import { lineColour } from './lineColour';
import { profileLink } from './profileLink';
import { columnField, dataLink, linkField, type FieldSpec, type RowLink } from './tableFrame';

const NO_LEGEND = { legend: true, tooltip: false, viz: false };
const GUIDE = { drawStyle: 'line', showPoints: 'never', fillOpacity: 0, lineWidth: 1 };
const BAND_EDGE = { ...GUIDE, lineWidth: 0, hideFrom: NO_LEGEND };
const LEVEL = {
  ...GUIDE,
  lineInterpolation: 'stepAfter',
  lineStyle: { fill: 'dash', dash: [4, 4] },
  hideFrom: NO_LEGEND,
};
const LIMIT = { ...GUIDE, lineStyle: { fill: 'dash', dash: [10, 6] } };

/** A limit this many times above every point is not drawn. More draws more limits, and presses the lines flatter. */
const LIMIT_REACH = 3;

const RUN_FACTS: Array<FieldSpec<Point>> = [
  { name: 'run', value: ({ run }) => run.id },
  { name: 'commit', value: ({ run }) => shortCommit(run) ?? 'unknown' },
  { name: 'result', value: ({ run }) => run.result },
];
const RUN_LINK: RowLink<Point> = {
  title: 'Run ${__data.fields.run}: ${__data.fields.result}, commit ${__data.fields.commit}',
  field: 'runLink',
  url: ({ run }) => run.link,
};
// Text, because the data plane allows a frame one number field.
const COUNT: FieldSpec<Point> = { name: 'count', value: ({ count }) => String(count) };
const GROUP_FACTS: Array<FieldSpec<Point>> = [{ name: 'group', value: ({ group }) => group }, COUNT, ...RUN_FACTS];
const GROUP_LINK = { ...RUN_LINK, title: 'First of ${__data.fields.count} runs in ${__data.fields.group}' };

export interface TrendStyle {
  /** A template, or the name itself. */
  legend: string | ((series: TrendSeries) => string);
  /** Labels that every default legend shows. */
  alwaysNamed: string[];
  /** Where a point leads when its run has no page. */
  ownChart?(series: TrendSeries): string;
  /** The data source's, for links to runs' profiles. */
  uid?: string;
  /** The ends of SLO lines. */
  range: [from: number, to: number];
}

export function trendFrames(
  all: TrendSeries[],
  { legend, alwaysNamed, ownChart, uid, range }: TrendStyle
): DataFrame[] {
  const labels = all.map(fieldLabels);
  const names = typeof legend === 'string' ? legends(labels, legend, alwaysNamed) : all.map(legend);
  const hasCompanions = all.some(({ points }) => points.some(({ low, level }) => (low ?? level ?? null) !== null));
  const lines = all.map((series, index) => {
    // The panel would give a band or a level a colour of its own.
    const color = { mode: 'fixed', fixedColor: lineColour(index) };
    const config = { unit: grafanaUnit(series.unit), displayNameFromDS: names[index], ...(hasCompanions && { color }) };
    return {
      points: series.points,
      times: strictlyAscending(series.points),
      labels: labels[index],
      config,
      chart: ownChart?.(series),
      profile: uid === undefined ? undefined : profileLink(series, uid),
    };
  });
  return [
    ...lines.map((line) =>
      pointsFrame(
        line,
        'value',
        line.points.map(({ value }) => value)
      )
    ),
    ...lines.flatMap(companionFrames),
    ...limitFrames(all, range),
  ];
}

interface Line {
  points: Point[];
  times: number[];
  labels: Labels;
  config: FieldConfig;
  chart?: string;
  profile?: RowLink<Point>;
}

/** Runs that started at the same moment are set a millisecond apart. */
function strictlyAscending(points: Point[]): number[] {
  let previous = -Infinity;
  return points.map(({ time }) => (previous = Math.max(time, previous + 1)));
}

/** Grafana's tooltip shows no text field, so what a point says of its run is in the title of a link. */
function pointsFrame(
  { points, times, labels, config, chart, profile }: Line,
  name: string,
  values: Array<number | null>
): DataFrame {
  const grouped = points.some(({ group }) => group !== undefined);
  const repeated = points.some(({ count }) => count > 1);
  const facts = grouped ? GROUP_FACTS : repeated ? [...RUN_FACTS, COUNT] : RUN_FACTS;
  const runLink = grouped ? GROUP_LINK : RUN_LINK;
  const links = points.some(runLink.url) ? [runLink] : [];
  const fallback = chart ? [{ title: `${runLink.title}. Show this series alone`, url: chart }] : [];
  const toProfile = profile && points.some(profile.url) ? [profile] : [];
  const shown = [...(links.length > 0 ? links.map(dataLink) : fallback), ...toProfile.map(dataLink)];
  return seriesFrame(times, { name, labels, values, config: { ...config, links: shown } }, [
    ...facts.map((fact) => columnField(points, fact)),
    ...[...links, ...toProfile].map((link) => linkField(points, link)),
  ]);
}

/** These lie close to their line and often take its clicks, so they have its links too. */
function companionFrames(line: Line): DataFrame[] {
  const { points, config } = line;
  const nameOf = (part: string) => `${config.displayNameFromDS} (${part})`;
  const companion = (name: 'low' | 'high' | 'level', custom: object) => {
    const values = points.map((point) => point[name] ?? (name === 'level' ? null : point.value));
    return pointsFrame({ ...line, config: { ...config, displayNameFromDS: nameOf(name), custom } }, name, values);
  };
  const band = () => [
    companion('high', { ...BAND_EDGE, fillBelowTo: nameOf('low'), fillOpacity: 15 }),
    companion('low', BAND_EDGE),
  ];
  return [
    ...(points.some(({ low }) => low !== undefined) ? band() : []),
    ...(points.some(({ level }) => typeof level === 'number') ? [companion('level', LEVEL)] : []),
  ];
}

/** A line for each limit, however many series it covers. */
function limitFrames(all: TrendSeries[], range: TrendStyle['range']): DataFrame[] {
  const limits = all.flatMap(({ slo, unit }) => (slo ? [{ name: slo.name, limit: slo.limit, unit }] : []));
  return [...new Map(limits.map((each) => [JSON.stringify(each), each])).values()].map(({ name, limit, unit }) => {
    const highest = max(
      all.filter((series) => series.unit === unit),
      ({ points }) => max(points, ({ value }) => value)
    );
    const isFar = limit > LIMIT_REACH * (highest ?? Infinity);
    return seriesFrame(range, {
      name: 'limit',
      labels: { slo: name, limit: `${limit} ${unit}`.trim() },
      values: [limit, limit],
      config: {
        unit: grafanaUnit(unit),
        displayNameFromDS: `SLO: ${name}${isFar ? ' (far above, not drawn)' : ''}`,
        color: { mode: 'fixed', fixedColor: 'red' },
        custom: isFar ? { ...LIMIT, hideFrom: { legend: false, tooltip: true, viz: true } } : LIMIT,
      },
    });
  });
}

function seriesFrame(times: number[], value: Omit<Field, 'type'>, facts: Field[] = []): DataFrame {
  return {
    length: times.length,
    fields: [
      { name: 'time', type: FieldType.time, config: {}, values: [...times] },
      { ...value, type: FieldType.number },
      ...facts,
    ],
    meta: { type: DataFrameType.TimeSeriesMulti, typeVersion: [0, 1] },
  };
}
