/** People's decisions, in a YAML file that lives in git. */
import { mkdir, readFile, realpath, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { decodeText } from '../formats/decode';
import { triageSchema, type Decision } from '../model/decision';
import { messageOf, UserError } from '../model/problems';
import { validate } from '../model/validate';

const HEADER = ' Decisions about incidents. `perftrends triage` writes here, and keeps comments.';

/** Undefined where there is no such file, as before the first decision. */
export async function readDecisions(file: string): Promise<Decision[] | undefined> {
  const text = await readText(file);
  return text === undefined ? undefined : parseDecisions(text, file);
}

async function readText(file: string): Promise<string | undefined> {
  try {
    return decodeText(await readFile(file)).replace(/\r(?!\n)/g, '\n');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') {
      return undefined;
    }
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

async function parseDecisions(text: string, file: string): Promise<Decision[]> {
  const { parseYaml } = await import('../model/parseYaml');
  const subject = `The triage file ${file}`;
  try {
    return validate(triageSchema, parseYaml(text), subject).decisions;
  } catch (error) {
    throw new UserError(messageOf(error).replace(/^This/, subject));
  }
}

/** Adds the decision as the file spells it, or updates the one with its id. A file that is not valid is left as it is. */
export async function writeDecision(given: string, decision: object): Promise<void> {
  const [{ isMap, isSeq, parseDocument }, { lock }] = await Promise.all([import('yaml'), import('proper-lockfile')]);
  const file = await realpath(given).catch(() => given);
  const retries = { retries: 20, minTimeout: 20, maxTimeout: 250, randomize: true };
  const locked = mkdir(dirname(file), { recursive: true }).then(() => lock(file, { realpath: false, retries }));
  const release = await locked.catch((error: unknown) => {
    throw new UserError(`Cannot write ${given}: ${messageOf(error)}`);
  });
  try {
    const text = (await readText(file)) ?? `#${HEADER}\n`;
    const position = (await parseDecisions(text, given)).findLastIndex(
      (each) => 'id' in each && 'id' in decision && each.id === decision.id
    );
    // Without contents, a file's comments would be written below what is added.
    const document = parseDocument(
      /^\s*[^\s#]/m.test(text.replace(/^---\s*$/m, '')) ? text : `${text}\ndecisions:`.trimStart(),
      { intAsBigInt: true }
    );
    const list: unknown = document.get('decisions', true);
    if (!isSeq(list) || list.items.length === 0) {
      const { comment, commentBefore } = (list ?? {}) as { comment?: string; commentBefore?: string };
      const above = [commentBefore, comment].filter(Boolean).join('\n');
      document.set('decisions', Object.assign(document.createNode([]), above && { commentBefore: above }));
    }
    if (position < 0) {
      document.addIn(['decisions'], document.createNode({}));
    }
    const entry = (document.get('decisions') as { items: unknown[] }).items.at(position);
    for (const [key, value] of Object.entries(decision)) {
      if (isMap(entry) && value !== undefined) {
        entry.set(key, typeof value === 'string' ? value : document.createNode(value, { flow: key === 'jobs' }));
      }
    }
    const written = document.toString({ lineWidth: 0 });
    await writeFile(`${file}.new`, text.includes('\r\n') ? written.replace(/\r?\n/g, '\r\n') : written);
    await rename(`${file}.new`, file);
  } finally {
    await release();
  }
}
