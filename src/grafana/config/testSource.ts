import type { TestDataSourceResponse } from '@grafana/data';
import { messageOf } from '../../model/problems';
import { migrateQuery } from '../../model/query';
import { listSome } from '../../model/suggest';
import { listChoices } from '../../answers/choices';
import type { Consult } from '../kinds/queryKind';
import type { SavedOptions } from '../options';

/** "Save & test": lists the jobs, or says why it cannot. */
export async function testSource(consult: Consult, { drafts }: SavedOptions): Promise<TestDataSourceResponse> {
  try {
    const { choices: jobs } = await consult(listChoices, migrateQuery({ choices: { of: 'jobs' } }));
    if (jobs.length === 0) {
      return failure('The source can be read, but holds no jobs. Point at the folder that holds them, such as logs.');
    }
    const found = `Found ${jobs.length} ${jobs.length === 1 ? 'job' : 'jobs'}: ${listSome(jobs)}.`;
    const unapplied = Object.keys(drafts ?? {});
    return unapplied.length > 0
      ? failure(`${found} But the changes to ${unapplied.join(' and ')} are not valid, and are not in force yet.`)
      : { status: 'success', message: found };
  } catch (error) {
    return failure(messageOf(error));
  }
}

function failure(message: string): TestDataSourceResponse {
  return { status: 'error', message };
}
