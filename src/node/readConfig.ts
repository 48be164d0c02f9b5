import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { configSchema, type Config } from '../model/config';
import { decodeText } from '../formats/decode';
import { checkReaders } from '../formats/userReaders';
import { messageOf, UserError } from '../model/problems';
import type { Alias } from '../model/settings';
import { validate } from '../model/validate';
import type { TaggedJob } from '../perfdash/prowConfig';

export interface ConfigFiles {
  /** YAML, with the data source's settings and those of `serve`. */
  config?: string;
  /** Prow configs, or folders of them, whose `perfDash*` tags give further aliases. */
  prowConfig?: string[];
}

export async function readConfig({ config: file, prowConfig = [] }: ConfigFiles): Promise<Config> {
  const given = file === undefined ? {} : await readWith(file, (await import('../model/parseYaml')).parseYaml);
  const config = validate(configSchema, given ?? {}, `The config ${file}`);
  await checkReaders(config.readers);
  config.aliases.push(...(await prowAliases(prowConfig)));
  return config;
}

/** The jobs that the Prow configs tag for perf-dash. */
export async function taggedJobs({ prowConfig = [] }: ConfigFiles): Promise<string[]> {
  return (await prowAliases(prowConfig)).flatMap(({ jobs }) => jobs);
}

async function prowAliases(paths: string[]): Promise<Alias[]> {
  const aliases: Alias[] = [];
  for (const path of paths) {
    const { aliasesOf, taggedIn, PREFIX_TAG } = await import('../perfdash/prowConfig');
    const tagged: TaggedJob[] = [];
    for (const file of await yamlFilesIn(path)) {
      // Kubernetes' folder has a thousand files, of which a few have tags.
      tagged.push(
        ...(await readWith(file, (text) => (file === path || text.includes(PREFIX_TAG) ? taggedIn(text) : [])))
      );
    }
    try {
      aliases.push(...aliasesOf(tagged));
    } catch (error) {
      throw new UserError(`Cannot read ${path}: ${messageOf(error)}`);
    }
  }
  return aliases;
}

/** A file is itself. Hidden entries are left out: a mounted ConfigMap has a second copy of each file in one. */
async function yamlFilesIn(path: string): Promise<string[]> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) {
    return [path];
  }
  const names = await readdir(path, { recursive: true });
  const wanted = names.filter((name) => /\.ya?ml$/i.test(name) && !/(^|[\\/])\./.test(name));
  return wanted.sort().map((name) => join(path, name));
}

async function readWith<T>(file: string, parse: (text: string) => T): Promise<T> {
  try {
    return parse(decodeText(await readFile(file)));
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}
