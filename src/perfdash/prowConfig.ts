import { groups } from 'd3-array';
import { parseAllDocuments } from 'yaml';
import { entriesOf, field, listOf, textOf } from '../formats/fields';
import { messageOf, UserError } from '../model/problems';
import type { Alias } from '../model/settings';

export const PREFIX_TAG = 'perfDashPrefix';

export interface TaggedJob {
  job: string;
  prefix: string;
}

/** An alias for each `perfDashPrefix` tag of a Prow config, of several, or of just a list of jobs. */
export function aliasesFromProwConfig(yamlText: string): Alias[] {
  return aliasesOf(taggedIn(yamlText));
}

export function taggedIn(yamlText: string): TaggedJob[] {
  return documentsOf(yamlText)
    .flatMap(jobsOf)
    .map((job) => ({ job: textOf(field(job, 'name')), prefix: listOf(field(job, 'tags')).map(prefixOf).find(Boolean) }))
    .flatMap(({ job, prefix }) => (job && prefix ? [{ job, prefix }] : []));
}

export function aliasesOf(tagged: TaggedJob[]): Alias[] {
  if (tagged.length === 0) {
    throw new UserError(`No job in this Prow config has a "${PREFIX_TAG}" tag.`);
  }
  return groups(tagged, ({ prefix }) => prefix).map(([name, members]) => ({
    name,
    jobs: [...new Set(members.map(({ job }) => job))],
  }));
}

function documentsOf(yamlText: string): unknown[] {
  try {
    return parseAllDocuments(yamlText, { merge: true, uniqueKeys: false }).map((document) => {
      if (document.errors.length > 0) {
        throw document.errors[0];
      }
      return document.toJS({ maxAliasCount: 10_000 });
    });
  } catch (error) {
    throw new UserError(`The Prow config is not valid YAML (${messageOf(error).split('\n')[0].replace(/:$/, '')}).`);
  }
}

function jobsOf(config: unknown): unknown[] {
  const byRepository = ['postsubmits', 'presubmits'].flatMap((kind) => entriesOf(field(config, kind)));
  return [[config], config, field(config, 'periodics'), ...byRepository.map(([, jobs]) => jobs)].flatMap(listOf);
}

/** A tag left unquoted is a mapping to YAML. */
function prefixOf(tag: unknown): string {
  const [key, ...value] = textOf(tag).split(':');
  return (key.trim() === PREFIX_TAG ? value.join(':') : textOf(field(tag, PREFIX_TAG))).trim();
}
