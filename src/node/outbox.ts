/** The webhook and the state file of `notify`. The webhook's address is a secret, so no message here holds any of it. */
import { mkdir, readFile, realpath, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { unescape } from 'node:querystring';
import type { Outbox, Workspace } from '../answers/kind';
import { emptyNotifyState, notifyStateSchema, type NotifyState } from '../model/notifyState';
import { messageOf, UsageError, UserError } from '../model/problems';
import { validate } from '../model/validate';

const TIMEOUT_SECONDS = 15;
/** Judging keeps the thread busy, so a lock counts as left behind only after this long without a sign of life. */
const STALE_LOCK_MS = 120_000;
const WAY_OUT = 'Restore it, or start a new one, which tells the incidents that are firing again.';

export const withOutbox: Workspace['withOutbox'] = async ({ webhook, file: given, dryRun }, work) => {
  if (dryRun) {
    return work({ state: await readState(given), save: async () => {}, post: async () => {} });
  }
  const post = posterTo(webhook || process.env.PERFTRENDS_WEBHOOK || '');
  const file = await realpath(given).catch(() => given);
  const cannotWrite = (error: unknown) => {
    const isLocked = (error as NodeJS.ErrnoException).code === 'ELOCKED';
    throw new UserError(isLocked ? `Another notify is using ${given}.` : `Cannot write ${given}: ${messageOf(error)}`);
  };
  const { lock } = await import('proper-lockfile');
  // Runs that overlap would each tell what is due.
  const release = await mkdir(dirname(file), { recursive: true })
    .then(() => lock(file, { realpath: false, stale: STALE_LOCK_MS }))
    .catch(cannotWrite);
  try {
    const state = await readState(file);
    const save = () =>
      writeFile(`${file}.new`, `${JSON.stringify(state, null, 2)}\n`, { flush: true })
        .then(() => rename(`${file}.new`, file))
        .catch(cannotWrite);
    return await work({ state, save, post });
  } finally {
    await release();
  }
};

/** A file that is missing or empty is a first run. Any other that is no state is refused, and so left as it is. */
async function readState(file: string): Promise<NotifyState> {
  let stored: unknown;
  try {
    const text = (await readFile(file, 'utf8')).trim();
    stored = text === '' ? emptyNotifyState() : JSON.parse(text);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') {
      return emptyNotifyState();
    }
    const cause = error instanceof SyntaxError ? `It is not JSON. ${WAY_OUT}` : messageOf(error);
    throw new UserError(`Cannot read the state file ${file}: ${cause}`);
  }
  try {
    return validate(notifyStateSchema, stored, `The state file ${file}`);
  } catch (error) {
    throw new UserError(`${messageOf(error).replace(/\.?$/, '.')} ${WAY_OUT}`);
  }
}

function posterTo(address: string): Outbox['post'] {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError('Give an http:// or https:// address with --webhook, or in PERFTRENDS_WEBHOOK');
  }
  const headers = new Headers({ 'Content-Type': 'application/json' });
  if (url.username || url.password) {
    headers.set(
      'Authorization',
      `Basic ${Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64')}`
    );
    url.username = url.password = '';
  }
  return async (body, signal) => {
    const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
    const response = await fetch(url, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
      // A redirect would turn the post into a GET, which succeeds with nothing delivered.
      redirect: 'manual',
      signal: AbortSignal.any([timeout, ...(signal ? [signal] : [])]),
    }).catch(({ cause }: { cause?: NodeJS.ErrnoException }) => {
      const why = timeout.aborted ? `no answer in ${TIMEOUT_SECONDS} s` : (cause?.code ?? 'the request failed');
      throw new UserError(`The webhook was not reached: ${why}.`);
    });
    // The answer's own text may repeat the address.
    await response.body?.cancel().catch(() => undefined);
    if (!response.ok) {
      throw new UserError(`The webhook answered with status ${response.status}.`);
    }
  };
}
