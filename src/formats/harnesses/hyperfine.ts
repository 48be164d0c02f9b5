/** hyperfine's `--export-json`. Each timed run is a sample, unless its command failed. */
import { excerpt, field, keyIn, listOf, numberOf, textOf } from '../fields';
import type { Format } from '../format';
import { labelsOf, reportedNumber } from '../items';
import { contentsOf } from '../plain/rows';

export const hyperfine: Format = ({ json }, report) => {
  const results = listOf(field(json, 'results')).filter((result) => keyIn(result, 'command') && keyIn(result, 'mean'));
  if (results.length === 0) {
    return undefined;
  }
  const rows = results.flatMap((result) => {
    const [name, labels] = [textOf(field(result, 'command')), labelsOf(field(result, 'parameters'))];
    const times = listOf(field(result, 'times') ?? [field(result, 'median') ?? field(result, 'mean')]);
    // A command that a signal ended has the code null.
    const failed = listOf(field(result, 'exit_codes')).map((code) => numberOf(code) !== 0);
    const failures = failed.filter(Boolean).length;
    if (failures > 0) {
      report(`${excerpt(name)} failed in ${failures} of ${failed.length} runs, whose times are left out.`);
    }
    const hasFailed = (run: number) => (times.length === failed.length ? failed[run] : failures > 0);
    return times.map((time, run) => ({
      name,
      labels,
      unit: 's',
      value: hasFailed(run) ? NaN : reportedNumber(time, name, report),
    }));
  });
  return contentsOf('hyperfine', rows);
};
