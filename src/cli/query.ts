import { Option, type Command } from 'commander';
import { CENTERS, type Center } from '../model/query';
import type { Point } from '../series/points';
import { trend, type TrendAnswer } from '../answers/trend';
import { answer } from './answer';
import { isoTime, seriesColumns, valueCell } from './cells';
import { queryOf, withRuns, withSeries, type SeriesOptions } from './options';
import type { Cell, Report } from './report';

interface QueryOptions extends SeriesOptions {
  groupRuns?: string;
  center: Center;
}

export function addQuery(program: Command): void {
  const command = program.command('query <source>').description("print a metric's series, a point for each run");
  withSeries(withRuns(command, { jobRequired: true }), { metricRequired: true })
    .option('--group-runs <key>', 'a point for each day, week, commit, version, release, result or metadata value')
    .addOption(new Option('--center <center>', 'what stands for a group of runs').choices(CENTERS).default('median'))
    .action(async (source: string, options: QueryOptions) => {
      const query = { ...queryOf(options), runGrouping: { by: options.groupRuns ?? '', center: options.center } };
      await answer(source, options, async (engine, scope) => report(await trend(engine, query, scope), options));
    });
}

function report({ series, warnings }: TrendAnswer, { groupRuns }: QueryOptions): Report {
  const naming = seriesColumns(series);
  const ofRun = ({ run, time, value }: Point, unit: string): Cell[] => [
    run.id,
    isoTime(time),
    run.result,
    valueCell(value, unit),
  ];
  const ofGroup = ({ group = '', value, low = NaN, high = NaN, count }: Point, unit: string): Cell[] => [
    group,
    ...[value, low, high].map((each) => valueCell(count > 0 ? each : null, unit)),
    count,
  ];
  const [header, cellsOf] = groupRuns
    ? [[groupRuns, 'value', 'low', 'high', 'runs'], ofGroup]
    : [['run', 'time', 'result', 'value'], ofRun];
  return {
    json: { series: series.map(({ points, ...rest }) => ({ ...rest, points: points.map(pointJson) })) },
    header: [...naming.header, ...header],
    rows: series.flatMap((each) => each.points.map((point) => [...naming.of(each), ...cellsOf(point, each.unit)])),
    warnings,
  };
}

function pointJson({ run, time, value, group, low, high, count }: Point): object {
  const spread = group === undefined && count < 2 ? {} : { group, low, high, count };
  return { run: run.id, time: isoTime(time), value, ...spread };
}
