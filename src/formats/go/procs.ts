/** Go ends a benchmark's name with `-N` for N processors, and with nothing for one. A name can end in `-N` itself. */

export interface NameAndProcs {
  name: string;
  procs: string;
}

/** A larger number is a size. Machines with more processors are rarer than names such as `size-1024`. */
const MOST_PROCS = 512;

const SUFFIX = /-(\d+)$/;

function split(fullName: string): NameAndProcs {
  const [suffix = '', procs = ''] = SUFFIX.exec(fullName) ?? [];
  return { name: fullName.slice(0, fullName.length - suffix.length), procs };
}

/** Takes all the names that one package printed, since only together do they show which are whole. */
export function procsSplitter(fullNames: string[]): (fullName: string) => NameAndProcs {
  const printed = new Set(fullNames);
  const parts = [...printed].map(split);
  // A function's name has no dash, so here the suffix is surely Go's. With no bare twin, it is on the others too.
  const isFunction = ({ name }: NameAndProcs) => !name.includes('/');
  const sure = new Set(parts.filter((part) => isFunction(part) && !printed.has(part.name)).map(({ procs }) => procs));
  const twins = parts.filter(({ name, procs }) => procs !== '' && printed.has(name));
  const ranOnOne =
    parts.some(({ procs }) => Number(procs) < 2 || Number(procs) > MOST_PROCS) || twins.length * 2 >= parts.length;

  return (fullName) => {
    const part = split(fullName);
    // On one processor each benchmark has a line with its whole name.
    const isWhole = ranOnOne && !isFunction(part) && !sure.has(part.procs) && !printed.has(part.name);
    return isWhole || part.procs === '' ? { name: fullName, procs: '1' } : part;
  };
}
