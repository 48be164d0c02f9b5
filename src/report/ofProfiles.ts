/** Profiles in a report: a table of functions, and a flame graph. */
import { profileText, type ProfileAnswer } from '../answers/profile';
import { numberColumns, text, type Block, type Flame, type Report } from '../answers/report';
import { flameRows } from '../model/flameGraph';
import { formatDelta } from '../model/formatNumbers';
import { shortName, type Cost, type Profile, type ProfiledFunction } from '../model/profile';
import { functionsIn, type ProfileComparison } from '../series/runProfiles';
import { caveatBlocks, valueText } from './parts';

/** A narrower call is under two pixels wide. */
const NARROWEST = 0.002;
/** Each takes up to 150 kB. */
const MOST = { flames: 2, boxes: 800, rows: 50 };

export function profileReport(answer: ProfileAnswer, rows: Array<ProfiledFunction & { base?: Cost }>): Report {
  const { metric, profile, base, warnings } = answer;
  const { unit } = profile;
  return {
    title: metric,
    tone: 'quiet',
    blocks: [
      text(profileText(answer)),
      { type: 'flame', flame: flameOf(metric, profile, base) },
      {
        type: 'table',
        columns: [
          { title: 'Function', role: 'name' },
          ...numberColumns('Self', 'Total', ...(base ? ['Base self', 'Base total'] : [])),
        ],
        rows: rows
          .slice(0, MOST.rows)
          .map((row) => [
            shortName(row.name),
            ...[row, ...(row.base ? [row.base] : [])].flatMap(({ self, total }) => [
              valueText(self, unit),
              valueText(total, unit),
            ]),
          ]),
      },
      ...caveatBlocks([], warnings),
    ],
  };
}

/** Nothing where no function grew. */
export function growthBlocks(comparisons: ProfileComparison[]): Block[] {
  const rows = functionsIn(comparisons).map(({ name, file, profile, unit, before, after }) => [
    `${shortName(name)} in ${file || 'an unknown file'}, by ${profile}`,
    formatDelta(before > 0 ? after / before - 1 : null),
    valueText(before, unit),
    valueText(after, unit),
  ]);
  const drawn = comparisons.filter(({ grown }) => grown.length > 0).slice(0, MOST.flames);
  const table: Block = {
    type: 'table',
    columns: [{ title: 'Function that grew', role: 'name' }, ...numberColumns('Change', 'Before', 'After')],
    rows,
  };
  const flames = drawn.map(({ metric, before, after }): Block => ({
    type: 'flame',
    flame: flameOf(metric, after, before),
  }));
  return rows.length > 0 ? [table, ...flames] : [];
}

function flameOf(title: string, profile: Profile, base?: Profile): Flame {
  const rows = flameRows(base ? [profile, base] : [profile]);
  const [whole, wholeOfBase] = rows[0].costs.map(({ total }) => total);
  /** For each level, where its next call begins. */
  const starts = [0];
  const boxes = rows.map(({ level, name, costs: [{ total }, old] }) => {
    const [start, width] = [starts[level], total / whole];
    starts[level] += width;
    starts[level + 1] = start;
    const values = [old?.total, total].flatMap((value) => (value === undefined ? [] : valueText(value, profile.unit)));
    const growth = old && (width - old.total / wholeOfBase) / Math.max(width, old.total / wholeOfBase);
    return { level, start, width, name: shortName(name), value: values.join(' → '), growth };
  });
  const widths = boxes.map(({ width }) => width).sort((a, b) => b - a);
  const narrowest = Math.max(NARROWEST, widths[MOST.boxes] ?? 0);
  const colours = base ? ' Red takes a larger share than before, and green a smaller one.' : '';
  return {
    title,
    caption: `Each function lies below its caller, and is as wide as its cost.${colours}`,
    boxes: boxes.filter(({ width }) => width > narrowest),
  };
}
