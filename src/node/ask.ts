/** From a kind's options, as typed or passed, to its reply. The command line and the library both go this way. */
import { realpath } from 'node:fs/promises';
import * as z from 'zod';
import type { Kind, Reply } from '../answers/kind';
import { warnOfDefaultLimit, type SharedOptions } from '../answers/options';
import type { Config } from '../model/config';
import { UserError } from '../model/problems';
import { validate } from '../model/validate';
import { createEngine, type Engine, type QueryScope } from '../series/engine';
import { openRepository } from './gitRepository';
import { openSource } from './openSource';
import type { StorageOptions } from './openStorage';
import { withOutbox } from './outbox';
import { readDecisions, writeDecision } from './triageFile';
import { writeReport } from './writeReport';

export type Opener = (source: string) => Promise<Engine>;

export const openerFor =
  (config: Config, storage: StorageOptions): Opener =>
  async (source) => {
    const results = await openSource(source, { endpoint: storage.endpoint, readers: config.readers });
    return createEngine({ ...results, realPath: await realpath(source).catch(() => undefined) }, config);
  };

export interface Outcome extends Reply {
  /** Why `failOn` fails it, or leaves it undecided. */
  failure?: string;
}

export async function ask(
  kind: Kind,
  given: object,
  engine: Engine,
  open: Opener,
  caller: QueryScope
): Promise<Outcome> {
  const options: SharedOptions & { failOn?: string[]; out?: string[]; triage?: string; repo?: string } = validate(
    z.strictObject(kind.options),
    given,
    'An option'
  );
  const splitBy = options.splitBy?.flatMap((keys) => keys.split(','));
  const scope = { ...caller, from: options.from, to: options.to, splitBy };
  const { triage, repo } = options;
  const decisions = triage === undefined ? undefined : await readDecisions(triage);
  const repository = repo === undefined ? undefined : await openRepository(repo);
  const informed = { ...engine, repository, decisions: triage === undefined ? engine.decisions : (decisions ?? []) };
  const reply = await kind.reply(options, { engine: informed, scope, open, withOutbox, writeDecision });
  const { gate, warnings } = reply;
  if (triage !== undefined && !(await readDecisions(triage))) {
    warnings.push({ code: 'no-triage-file', message: `There is no triage file ${triage}, so no decision applies.` });
  }
  // Without a range, the newest runs are what was asked for.
  warnings.push(...(options.from === undefined ? [] : await warnOfDefaultLimit(engine, options, scope)));
  for (const file of options.out ?? []) {
    await (reply.report && writeReport(file, reply.report));
  }
  return Object.assign(reply, options.failOn && gate && throughGate(options.failOn, gate, reply));
}

/** A gate that did not trip is green only where everything was judged. */
function throughGate(
  failOn: string[],
  { selected, found }: NonNullable<Reply['gate']>,
  reply: Reply
): Partial<Outcome> {
  const failures = failOn.flatMap((what) => (found[what] ? `--fail-on ${what}: found ${found[what]}.` : []));
  if (failures.length > 0) {
    return { failure: failures.join(' '), exitStatus: 1 };
  }
  const hints = selected === 0 ? reply.warnings.slice(0, 3).map(({ message }) => message) : [];
  const causes = [reply.sheet.caveat, ...hints].filter(Boolean).join(' ');
  if (selected === 0 && !found.unjudged) {
    throw new UserError(`--fail-on has nothing to judge. ${causes}`);
  }
  return found.unjudged ? { failure: `--fail-on is undecided. ${causes}`, exitStatus: 3 } : {};
}
