/** The commits in an incident's range: from a clone, or as an index stored them. */
import { least } from 'd3-array';
import type { JobFindings, StoredCandidates } from '../../model/finding';
import { dayOf } from '../../model/formatTime';
import { UserError } from '../../model/problems';
import { withoutTouches, type Candidate, type Repository } from '../../model/repository';
import { orderOf } from '../../model/run';
import type { Settings } from '../../model/settings';
import type { ReadContext } from '../../results/results';
import type { Engine } from '../../series/engine';
import { commitRangeLink } from '../../series/links';
import { conclude } from '../assess';
import type { Incident } from '../incident';
import { nextCommit } from './nextCommit';
import { rankCommits } from './rank';

/** From the engine's repository, or else from what `index --repo` stored. */
export async function addCandidates(
  { repository, settings }: Engine,
  incidents: Incident[],
  jobs: JobFindings[],
  context: ReadContext
): Promise<void> {
  for (const incident of incidents) {
    if (repository) {
      await rankCandidates(incident, repository, settings, context);
    } else {
      recallCandidates(incident, jobs, settings);
    }
  }
}

/** Gives the incident its candidates, and commits where its runs record none. A range that the clone lacks is a warning. */
async function rankCandidates(
  incident: Incident,
  repository: Repository,
  settings: Settings,
  { warn }: ReadContext
): Promise<void> {
  const { good, bad } = incident.range;
  try {
    const afterCommit = good.commit ?? (await repository.commitAt(good.start));
    const upToCommit = bad.commit ?? (await repository.commitAt(bad.start));
    const repo = bad.repo ?? repository.name;
    const link =
      afterCommit === upToCommit
        ? undefined
        : commitRangeLink({ commit: afterCommit }, { commit: upToCommit, repo }, settings);
    const commits = await repository.commitsBetween(afterCommit, upToCommit);
    incident.range = { good, bad, afterCommit, upToCommit, inferred: !good.commit || !bad.commit, link };
    if (!bad.commit && bad.start > repository.endsAt) {
      const end = dayOf(repository.endsAt);
      const message = `Incident ${incident.id} may lack candidates: the clone's HEAD is older, from ${end}. Pull the branch that was tested.`;
      warn({ code: 'no-candidates', message });
    }
    incident.candidates = rankCommits(commits, incident.members).map((candidate) => ({
      ...candidate,
      link: link?.replace(
        /compare\/[^/]*$/,
        candidate.pr === null || !link.startsWith('https://github.com/')
          ? `commit/${candidate.commit}`
          : `pull/${candidate.pr}`
      ),
    }));
    const ids = commits.map(({ commit }) => commit);
    incident.next = await nextCommit(incident, ids, repository);
  } catch (error) {
    if (!(error instanceof UserError)) {
      throw error;
    }
    warn({ code: 'no-candidates', message: `Incident ${incident.id} has no candidates. ${error.message}` });
  }
}

/** More make the index larger, and narrow an incident of several jobs better. */
const STORED_CANDIDATES = 40;
/** Where runs have profiles, any commit may turn out to be first, by the files that it touches. */
const WITH_PROFILES = { candidates: 300, files: 100 };

export async function candidatesToStore(
  findings: JobFindings,
  repository: Repository,
  settings: Settings,
  context: ReadContext,
  hasProfiles: boolean
): Promise<StoredCandidates[]> {
  const most = hasProfiles ? WITH_PROFILES.candidates : STORED_CANDIDATES;
  const kept = (each: Candidate) =>
    hasProfiles ? { ...each, touches: each.touches?.slice(0, WITH_PROFILES.files) } : withoutTouches(each);
  const stored: StoredCandidates[] = [];
  for (const incident of conclude([findings], [], settings).incidents) {
    await rankCandidates(incident, repository, settings, context);
    const { range, candidates, next } = incident;
    stored.push({ range, next, candidates: candidates.slice(0, most).map(kept), isWhole: candidates.length <= most });
  }
  return stored;
}

/** Takes them from what was stored for its jobs: the commits that are in every job's range. */
export function recallCandidates(incident: Incident, jobs: JobFindings[], settings: Settings): void {
  const stored = jobs.flatMap(({ job, candidates = [] }) => (incident.jobs.includes(job) ? candidates : []));
  const { good, bad } = incident.range;
  const covering = stored.filter(
    ({ range }) => orderOf(range.good) < orderOf(bad) && orderOf(range.bad) > orderOf(good)
  );
  const first = covering.find(({ range }) => range.good.start === good.start);
  const last = covering.find(({ range }) => range.bad.start === bad.start);
  if (first && last) {
    const [{ afterCommit, inferred }, { upToCommit }] = [first.range, last.range];
    const fewest = least([first, last], ({ candidates }) => candidates.length) ?? first;
    const isInBoth = ({ commit }: Candidate) =>
      [first, last].every(({ isWhole, candidates }) => !isWhole || candidates.some((each) => each.commit === commit));
    const across = commitRangeLink({ commit: afterCommit }, { commit: upToCommit, repo: bad.repo }, settings);
    const link = first === last ? first.range.link : (incident.range.link ?? across);
    incident.range = { good, bad, afterCommit, upToCommit, inferred, link };
    incident.candidates = fewest.candidates.filter(isInBoth);
    incident.next = first === last ? first.next : undefined;
  }
}
