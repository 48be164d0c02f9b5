/** pprof's protocol buffers, as Go, ClusterLoader2 and most profilers write them. Only its name tells such a file. */
import type { Profile as Pprof } from 'pprof-format';
import { LIMITS } from '../../model/limits';
import { messageOf, UserError } from '../../model/problems';
import { tablesOfProfile, type Profile } from '../../model/profile';
import { ProfileBuilder } from '../../model/profileBuilder';
import { convert, MIB } from '../../model/units';
import { describeProfile } from '../artifactName';
import type { Format } from '../format';

export const pprof: Format = ({ name, bytes }) => {
  const metric = describeProfile(name)?.metric;
  // A capture that failed leaves the server's answer, or nothing. A profile has field tags from its first bytes on.
  const isBinary = metric !== undefined && bytes.subarray(0, 64).some((byte) => byte < 9);
  return isBinary ? decode(bytes).then((profile) => ({ metric, tables: tablesOfProfile(profile) })) : undefined;
};

async function decode(bytes: Uint8Array): Promise<Profile> {
  if (bytes.length > LIMITS.profileBytes) {
    throw new UserError(`The profile holds more than the limit of ${LIMITS.profileBytes / MIB} MiB.`);
  }
  const decoder = await import(/* webpackChunkName: "pprof" */ 'pprof-format');
  try {
    return addUp(decoder.Profile.decode(bytes));
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`The profile is damaged (${messageOf(error)}).`);
  }
}

/** Without what changes while the function does not: the path that it is vendored under, and the numbers of closures. */
export function stableName(name: string): string {
  return name
    .replace(/^(?:[^[(]*\/)?vendor\//, '')
    .replace(/(\.func|\.gowrap|\.deferwrap|-range)\d+(\.\d+)*(?!\w)/g, '$1');
}

function addUp(source: Pprof): Profile {
  const { column, scale, ...quantity } = quantityOf(source);
  const builder = new ProfileBuilder();
  const functions = new Map(
    source.function.map(({ id, name, filename }) => [
      id,
      builder.numberOf(stableName(textOf(source, name)) || UNKNOWN, textOf(source, filename)),
    ])
  );
  // A location has a line for each function that was inlined there, the innermost first.
  const locations = new Map(
    source.location.map(({ id, line }) => [
      id,
      line.length > 0
        ? line.map(({ functionId }) => functions.get(functionId) ?? refuse('function'))
        : [builder.numberOf(UNKNOWN, '')],
    ])
  );
  let frameCount = 0;
  for (const { locationId, value } of source.sample) {
    const raw = Number(value[column] ?? refuse('value'));
    // The decoder gives the 64 bits as an unsigned number.
    if (raw >= 2 ** 63) {
      throw new UserError('The profile has negative samples, as a difference of two profiles has.');
    }
    const cost = raw / scale;
    if (cost > 0) {
      const stack: number[] = [];
      for (const id of locationId) {
        for (const number of locations.get(id) ?? refuse('location')) {
          stack.push(number);
        }
        if (frameCount + stack.length > LIMITS.cellsPerArtifact) {
          throw new UserError(`The profile's stacks have more than the limit of ${LIMITS.cellsPerArtifact} frames.`);
        }
      }
      frameCount += stack.length;
      builder.addStack(stack.reverse(), cost);
    }
  }
  return builder.finish(quantity);
}

/** Code without symbols. */
const UNKNOWN = '(unknown)';

function refuse(part: string): never {
  throw new UserError(`The profile is damaged (a ${part} is missing).`);
}

const textOf = ({ stringTable }: Pprof, index: number | bigint) =>
  stringTable.strings[Number(index)] ?? refuse('string');

/** The sample type that `go tool pprof` shows: the one that the file names, or else its last. */
function quantityOf(source: Pprof) {
  const { sampleType: types, defaultSampleType, periodType, period, durationNanos } = source;
  const named = types.findIndex(({ type }) => type === defaultSampleType);
  const column = named < 0 ? types.length - 1 : named;
  const sampled = types[column] ?? refuse('sample type');
  const [type, unit] = [textOf(source, sampled.type), textOf(source, sampled.unit)];
  // Times are added up in milliseconds, since small whole numbers compress well.
  const perMillisecond = convert(1, 'ms', unit);
  const scale = perMillisecond ?? 1;
  const grain = periodType?.unit === sampled.unit ? Number(period) / scale : 0;
  if (perMillisecond === undefined) {
    return { column, scale, grain, unit, weight: 1 };
  }
  return type === 'cpu' && durationNanos > 0
    ? { column, scale, grain, unit: 'cores', weight: Number(durationNanos) / 1e6 }
    : { column, scale, grain, unit: 's', weight: 1000 };
}
