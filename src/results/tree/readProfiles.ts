import { profileIn, tablesOfProfile, type Profile } from '../../model/profile';
import { mergeProfiles } from '../../model/profileBuilder';
import type { Run } from '../../model/run';
import type { Table } from '../../model/table';
import type { ReadContext } from '../results';
import type { ArtifactReader } from './artifactReader';
import { warningsAbout, type ResultFile } from './resultFile';

/** A long test leaves hundreds of one kind, and memory holds only this many. */
const PROFILES_AT_ONCE = 8;

/** A run's profiles of one kind are stretches of one measurement, and no repetitions, so they are merged. */
export async function readProfiles(
  reader: ArtifactReader,
  run: Run,
  metric: string,
  files: ResultFile[],
  { signal, warn }: ReadContext
): Promise<Table[]> {
  async function read(file: ResultFile): Promise<Table[]> {
    const reading = await reader.read(file, signal);
    if (reading.foreign) {
      // It names no run or file, since a capture that fails does so every time.
      warn({
        code: 'unreadable',
        message: `In ${run.job}, a file of ${metric} is left out. ${reading.advice ?? ''}`.trimEnd(),
        run: run.id,
      });
    } else {
      warningsAbout(file, run.id, reading).forEach(warn);
    }
    return reading.contents.flatMap(({ tables }) => tables);
  }
  if (files.length === 1) {
    return read(files[0]);
  }
  let merged: Profile[] = [];
  for (let start = 0; start < files.length; start += PROFILES_AT_ONCE) {
    const perFile = await Promise.all(files.slice(start, start + PROFILES_AT_ONCE).map(read));
    const profiles = [...merged, ...perFile.flatMap((tables) => profileIn(tables) ?? [])];
    merged = profiles.length > 0 ? [mergeProfiles(profiles)] : [];
  }
  return merged.flatMap(tablesOfProfile);
}
