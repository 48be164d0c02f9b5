/**
 * Gets a stage's values by the cheapest way. Prometheus evaluates a repeated part of a formula again each time, and the
 * score repeats its four inputs twelve times. So what is not recorded is worked out here, from inputs fetched once.
 */
import { range } from 'd3-array';
import { RULE_INTERVAL_MS, type Constants } from './constants';
import { endOf, evaluateOnGrid, type Grid, type Prometheus } from './grid';
import { filledFrom, hasStep, sliced, type NodeValues } from './nodeValues';
import { isChangedBy, measurementOf, queryOf, recordedOf } from './promql';
import type { Stage } from './stages';
import type { Survey } from './survey';

/** Nodes times steps before a grid's start. Past this, fetching a window costs more than Prometheus' going through it. */
const MAX_LOOKBACK_VALUES = 100_000;

export type ReadStage = (stage: Stage, constants: Constants) => Promise<NodeValues>;

/** `variants` are all the constants that will be asked for, so that they can share their inputs. */
export function stageReader(prometheus: Prometheus, survey: Survey, whole: Grid, variants: Constants[]): ReadStage {
  const fetch = sharedFetch(prometheus);
  const lookback = Math.max(
    ...variants.map(({ windowSeconds }) => Math.floor((1000 * windowSeconds) / RULE_INTERVAL_MS))
  );

  const known = new Map<string, Promise<NodeValues>>();

  /** A what-if shares every stage that it does not change. */
  function read(stage: Stage, constants: Constants, grid: Grid): Promise<NodeValues> {
    const key = JSON.stringify([stage.id, isChangedBy(stage, constants) && constants, grid.times[0], endOf(grid)]);
    const values = known.get(key) ?? find(stage, constants, grid);
    known.set(key, values);
    return values;
  }

  async function find(stage: Stage, constants: Constants, grid: Grid): Promise<NodeValues> {
    if (isChangedBy(stage, constants) || survey.coverageOf(stage) === 'none') {
      return compute(stage, constants, grid);
    }
    const recorded = await fetch(recordedOf(stage), grid);
    // Rules are installed, removed and interrupted, and a survey sees only a few moments.
    const gaps = range(grid.times.length).filter((step) => !hasStep(recorded, step));
    if (gaps.length === 0) {
      return recorded;
    }
    const times = grid.times.slice(gaps[0], gaps[gaps.length - 1] + 1);
    const computed = await compute(stage, constants, { ...grid, times });
    return filledFrom(recorded, computed, { offset: gaps[0], length: grid.times.length });
  }

  async function compute(stage: Stage, constants: Constants, grid: Grid): Promise<NodeValues> {
    if (!stage.compute || (stage.windowed && !canSlide(stage, grid))) {
      return fetch(queryOf(stage, constants, survey), grid);
    }
    const before = stage.windowed ? lookback : 0;
    const earlier = range(before, 0, -1).map((steps) => grid.times[0] - steps * grid.stepMs);
    const wider = { ...grid, times: [...earlier, ...grid.times] };
    const operands = await Promise.all([
      ...stage.inputs.map((input) => read(input, constants, wider)),
      ...measurementOf(stage, constants, survey).map((expression) => fetch(expression, wider)),
    ]);
    return sliced(stage.compute(operands, constants), before, wider.times.length);
  }

  /** A window needs every evaluation. Recorded ones are left to Prometheus, which knows just when each was made. */
  function canSlide({ inputs }: Stage, { stepMs }: Grid): boolean {
    return (
      stepMs === RULE_INTERVAL_MS &&
      lookback * survey.nodeCount <= MAX_LOOKBACK_VALUES &&
      inputs.every((input) => survey.coverageOf(input) !== 'all')
    );
  }

  return (stage, constants) => read(stage, constants, whole);
}

/** Asks for no expression over times that an earlier request for it covers. All grids must have one step. */
function sharedFetch(prometheus: Prometheus): (expression: string, grid: Grid) => Promise<NodeValues> {
  const requests: Array<{ expression: string; grid: Grid; values: Promise<NodeValues> }> = [];
  return async (expression, grid) => {
    let request = requests.find(
      (each) => each.expression === expression && each.grid.times[0] <= grid.times[0] && endOf(each.grid) >= endOf(grid)
    );
    if (!request) {
      request = { expression, grid, values: evaluateOnGrid(prometheus, expression, grid) };
      requests.push(request);
    }
    const first = request.grid.times.indexOf(grid.times[0]);
    return sliced(await request.values, first, first + grid.times.length);
  };
}
