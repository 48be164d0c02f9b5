import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describeFile } from '../../src/formats/artifactName';
import { readArtifact, UnknownShape } from '../../src/formats/readArtifact';
import { messageOf } from '../../src/model/problems';
import { filesUnder } from './filesUnder';
import { Tally } from './tally';

/** Marks of a result, found without the readers, so that passing one over counts as a failure. */
const LOOKS_LIKE_RESULT = /"(dataItems|perc\d+|quantileName|elapsedTime|Mem|buckets)"|^Benchmark\S+\s+\d+\s+\d/im;

export async function checkLooseFiles(dir: string): Promise<Tally> {
  const tally = new Tally();
  for (const path of filesUnder(dir)) {
    const bytes = readFileSync(join(dir, path));
    try {
      const outcome = await outcomeOf(bytes, basename(path));
      if (outcome.startsWith('passed over') && LOOKS_LIKE_RESULT.test(bytes.toString())) {
        throw new Error(`It looks like a result, but was ${outcome}.`);
      }
      tally.count(outcome);
    } catch (error) {
      tally.failures.push(`${path}: ${messageOf(error)}`);
    }
  }
  return tally;
}

async function outcomeOf(bytes: Uint8Array, name: string): Promise<string> {
  const described = describeFile(name);
  if ('passedOver' in described) {
    return `passed over by name: ${described.passedOver}`;
  }
  try {
    const { contents, problems } = await readArtifact(bytes, name);
    if (problems.length > 0) {
      throw new Error(problems.join(' '));
    }
    return contents.some(({ tables }) => tables.length > 0) ? 'read' : 'read: the producer measured nothing';
  } catch (error) {
    if (error instanceof UnknownShape) {
      return 'passed over by content: in no result format';
    }
    throw error;
  }
}
