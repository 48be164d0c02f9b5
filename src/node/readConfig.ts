import { readFile } from 'node:fs/promises';
import { configSchema, type Config } from '../alerting/config';
import { decodeText } from '../formats/readArtifact';
import { checkReaders } from '../formats/userReaders';
import { messageOf, UserError } from '../model/problems';
import { validate } from '../model/validate';

export interface ConfigFiles {
  /** YAML, with the data source's settings and those of `serve`. */
  config?: string;
  /** Prow configs whose `perfDash*` tags give further aliases. */
  prowConfig?: string[];
}

export async function readConfig({ config: file, prowConfig = [] }: ConfigFiles): Promise<Config> {
  const given = file === undefined ? {} : await readWith(file, (await import('../model/parseYaml')).parseYaml);
  const config = validate(configSchema, given ?? {}, `The config ${file}`);
  await checkReaders(config.readers);
  for (const prowFile of prowConfig) {
    const { aliasesFromProwConfig } = await import('../perfdash/prowConfig');
    config.aliases.push(...(await readWith(prowFile, aliasesFromProwConfig)));
  }
  return config;
}

async function readWith<T>(file: string, parse: (text: string) => T): Promise<T> {
  try {
    return parse(decodeText(await readFile(file)));
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}
