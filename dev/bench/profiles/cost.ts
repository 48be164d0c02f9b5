/** What indexing profiles costs, beside a program that only unzips and decodes them. */
import { range, sum } from 'd3-array';
import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describeProfile } from '../../../src/formats/artifactName';
import { filesUnder } from '../../corpus/filesUnder';
import { builds, idOf, latency, startOf } from '../../support/builds';
import { PERFTRENDS } from '../../support/perftrends';
import { tempDir } from '../../support/tempDir';
import { childCost } from '../index/childCost';
import { atMost, type Row } from '../printRows';

const FLOOR = `
  const { Profile } = require('pprof-format');
  for (const path of fs.readdirSync(process.argv[1], { recursive: true }).filter((name) => name.endsWith('.pprof'))) {
    Profile.decode(zlib.gunzipSync(fs.readFileSync(process.argv[1] + '/' + path)));
  }`;

export function costRows(paths: string[]): Row[] {
  function measure(runs: number, perRun: number) {
    const files = range(runs * perRun).map((at) => {
      const [path, day] = [paths[at % paths.length], Math.floor(at / perRun)];
      const kind = describeProfile(basename(path))?.metric.replace(/_[a-z]+$/, '');
      const time = new Date(startOf(day) + 1000 * at).toISOString().slice(0, 19);
      return [`load/${idOf(day)}/artifacts/${kind}_${time}Z.pprof`, readFileSync(path)];
    });
    const tree = tempDir({ ...builds(runs, () => ({ artifacts: latency(1) })), ...Object.fromEntries(files) });
    const index = tempDir();
    const { cpuSeconds, peakMegabytes } = childCost([PERFTRENDS, 'index', tree, index]);
    const bytes = sum(filesUnder(index), (path) => statSync(join(index, path)).size);
    return { ratio: cpuSeconds / childCost(['-e', FLOOR, tree]).cpuSeconds, peakMegabytes, bytes };
  }
  const [single, many] = [measure(300, 1), measure(1, 400)];
  return [
    atMost('CPU of indexing 300 runs with a profile each, in floors', single.ratio, 2),
    atMost('kB of index for each', single.bytes / 300 / 1000, 100),
    atMost('CPU of indexing one run with 400 profiles, in floors', many.ratio, 2),
    { name: 'Its peak memory, MB', value: many.peakMegabytes },
  ];
}
