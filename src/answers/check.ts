import type { Check } from '../check/check';
import type { CheckRow } from '../check/rows';
import {
  assumptionOf,
  deltaText,
  detectableText,
  differencesText,
  headlineOf,
  powerText,
  unjudgedNames,
  verdictText,
} from '../check/wording';
import { functionsText } from '../series/runProfiles';
import { refOf } from '../series/series';
import { caveatOf, counted, quantityColumn, seriesColumns, shortNames } from './columns';
import type { Sheet } from './kind';

export function checkSheet(check: Check): Sheet<CheckRow> {
  const { rows, job, baseRuns, newRuns, unjudged } = check;
  const names = shortNames(rows);
  const [, metric, series, stat] = seriesColumns(rows, (row) => ({ ...refOf(row), time: baseRuns.at(-1)?.start }));
  const sides = `${counted(newRuns.length, 'new run')} against ${counted(baseRuns.length, 'run')} of ${job}.`;
  return {
    rows,
    isRoutine: ({ verdict, reason }) => verdict === 'same' && !reason,
    columns: [
      {
        title: 'Verdict',
        value: verdictText,
        colours: { worse: 'red', better: 'green', undecided: 'orange' },
        width: 105,
      },
      { title: 'Delta', type: 'percent', value: ({ delta }) => delta, text: deltaText },
      quantityColumn('Base', ({ base }) => base.center),
      quantityColumn('New', (row) => row.new.center),
      { title: 'Detectable', type: 'percent', value: ({ detectable }) => detectable, text: detectableText },
      metric,
      { ...series, text: (row) => names.ownLabels(row).join(' ') },
      stat,
      { title: 'Reason', value: ({ reason }) => reason, minWidth: 200, optional: true },
    ],
    notes: [
      `${headlineOf(check)}.`,
      [sides, powerText(check)].filter(Boolean).join(' '),
      differencesText(check) ?? [],
      functionsText(check.profiles) || [],
      assumptionOf(check) ?? [],
      names.shared,
    ].flat(),
    caveat: [caveatOf(unjudged), unjudgedNames(check)].filter(Boolean).join(' ') || undefined,
  };
}
