/** The summary layout: a number for a tile, or one line of words. */
import { FieldType, type DataFrame } from '@grafana/data';
import { counted } from '../../answers/columns';
import type { Unjudged } from '../../model/finding';
import type { Warning } from '../../model/problems';
import { withNotices } from './notices';
import { tableFrame, type FieldSpec } from './tableFrame';

interface Tally {
  /** How many things are wrong. */
  count: number;
  /** How many were looked at, and what they are called. */
  among: [amount: number, noun: string];
  alarm: 'red' | 'orange';
  unjudged: Unjudged[];
  warnings: Warning[];
}

/** Green means that all that was selected was judged, and is fine. The field's name says among what, and notices why not. */
export function tallyFrames({ count, among: [amount, noun], alarm, unjudged, warnings }: Tally): DataFrame[] {
  const jobs = unjudged.filter(({ metric }) => metric === '');
  const isUndecided = count === 0 && (amount === 0 || unjudged.length > 0);
  const lacks = [
    ...(jobs.length > 0 ? [counted(jobs.length, 'job')] : []),
    ...(unjudged.length > jobs.length ? [`${unjudged.length - jobs.length} series`] : []),
  ].join(' and ');
  const caption = [amount > 0 && `among ${amount} ${noun}`, lacks && `${lacks} not judged`].filter(Boolean).join('; ');
  const config = {
    unit: 'none',
    decimals: 0,
    noValue: amount > 0 ? 'Partly judged' : 'Not judged',
    displayNameFromDS: caption || `no ${noun}`,
    color: { mode: 'fixed', fixedColor: count > 0 ? alarm : isUndecided ? 'text' : 'green' },
  };
  const frame = tableFrame(
    'Summary',
    [count],
    [{ name: 'Count', type: FieldType.number, value: () => (isUndecided ? null : count), config }]
  );
  return withNotices(
    [frame],
    [...jobs.map(({ job, reason }) => ({ message: `${job} was not judged: ${reason}.` })), ...warnings]
  );
}

/** A table of one row, for a panel with no header. */
export function lineFrame(text: string, isWarning: boolean, more: Array<FieldSpec<null>> = []): DataFrame {
  const color = { mode: 'fixed', fixedColor: isWarning ? 'orange' : 'text' };
  const config = { color, custom: { cellOptions: { type: 'color-text' } } };
  return tableFrame('Summary', [null], [{ name: 'Note', value: () => text, config }, ...more]);
}
