import { POD_NAME } from '../model/labels';
import { MOST_HELD_SERIES } from '../model/limits';
import { UserError } from '../model/problems';
import type { LabelColumn } from '../model/table';
import { stableWords } from './mask';
import { readName, rewriteName, type Name, type NameKind, type Rewritten } from './readName';
import { shareBySuffix } from './shareBySuffix';
import { rewrite, type UserRule } from './userRules';

/** A label column after naming. Rows that read alike mostly share one entry of `names`. */
export interface NamedColumn extends LabelColumn {
  /** Absent for a label that holds no pod or node. */
  kind?: NameKind;
  names: Name[];
  /** For each row, its place in `names`. */
  indices: Uint32Array;
}

const NODE_LABEL = /^(?:(?:k8s|kubernetes|exported)[-_.]?(?:io_)?)?(?:node|host|instance)(?:[-_.]?name)?$/i;
const POD_LABEL = /^(?:(?:k8s|kubernetes|exported)[-_.]?)?pod(?:[-_.]?name)?$/i;

const ABSENT: Name = { canonical: '', rules: [] };

export function readColumn(column: LabelColumn, userRules: UserRule[]): NamedColumn {
  const kind = kindOf(column.name);
  const names = [ABSENT];
  const add = (name: Name) => {
    checkSeriesCount(names.length);
    return names.push(name) - 1;
  };
  const own = userRules.filter(({ label }) => label === column.name);
  const indexOf = kind
    ? nameIndexer(
        kind,
        own,
        userRules.filter(({ label }) => !label),
        add
      )
    : remembering((value: string) => add(readOther(value, own)));

  const { values } = column;
  const indices = new Uint32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    if (values[row] !== '') {
      indices[row] = indexOf(values[row]);
    }
  }
  return { ...column, kind, names, indices };
}

export function checkSeriesCount(count: number): void {
  if (count > MOST_HELD_SERIES) {
    throw new UserError(`It has more than ${MOST_HELD_SERIES} series. A naming rule can join them.`);
  }
}

export function kindOf(label: string): NameKind | undefined {
  if (label === POD_NAME) {
    return 'container';
  }
  return NODE_LABEL.test(label) ? 'node' : POD_LABEL.test(label) ? 'pod' : undefined;
}

function readOther(value: string, rules: UserRule[]): Name {
  const { text, rules: applied, node } = rewrite(value, rules);
  return { canonical: text, rules: applied, nodeGroup: node && stableWords(node.group) };
}

type Indexer = (value: string) => number;

function nameIndexer(kind: NameKind, own: UserRule[], general: UserRule[], add: (name: Name) => number): Indexer {
  const addOnce = remembering(add, (name) => `${name.canonical} ${name.rules} ${name.component} ${name.nodeGroup}`);
  const builtIn = shareBySuffix(remembering((value: string) => addOnce(readName(rewriteName(value, kind, []), kind))));
  if (own.length + general.length === 0) {
    return builtIn;
  }
  const rewritten = remembering((given: Rewritten) => addOnce(readName(given, kind)), JSON.stringify);
  return remembering((value: string) => {
    const given = rewriteValue(value, kind, own, general);
    return given.rules.length > 0 ? rewritten(given) : builtIn(value);
  });
}

/** A rule that names the label sees the whole value, with its container or port. */
function rewriteValue(value: string, kind: NameKind, own: UserRule[], general: UserRule[]): Rewritten {
  const first = rewrite(value, own, kind !== 'node');
  const second = rewriteName(first.text, kind, first.final ? [] : general);
  return { ...first, ...second, rules: [...first.rules, ...second.rules] };
}

/** What it remembers lasts as long as one column is read, so no name outlives its table. */
function remembering<Item>(indexOf: (item: Item) => number, keyOf: (item: Item) => unknown = (item) => item) {
  const known = new Map<unknown, number>();
  return (item: Item): number => {
    const key = keyOf(item);
    let index = known.get(key);
    if (index === undefined) {
      index = indexOf(item);
      known.set(key, index);
    }
    return index;
  };
}
