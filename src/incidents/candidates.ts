/** The commits in an incident's range: from a clone, or as an index stored them. */
import { least } from 'd3-array';
import { UserError } from '../model/problems';
import type { Settings } from '../model/settings';
import type { ReadContext } from '../results/results';
import { commitRangeLink } from '../series/links';
import type { Incident } from './incident';
import { rankCommits, type Candidate, type Commit } from './rank';

export interface Repository {
  /** As `owner/name`, where the clone came from GitHub. */
  name?: string;
  /** When its newest commit was made. */
  endsAt: number;
  /** The newest commit of the first-parent history at that time. Throws where the clone ends too early to know. */
  commitAt(time: number): Promise<string>;
  /** Oldest first. */
  commitsBetween(after: string, upTo: string): Promise<Commit[]>;
}

/** An incident's range and candidates, as an index stores them for each job. */
export interface Lineup extends Pick<Incident, 'range' | 'candidates'> {
  /** Whether `candidates` is the whole range. */
  isWhole: boolean;
}

/** Gives the incident its candidates, and commits where its runs record none. A range that the clone lacks is a warning. */
export async function nameSuspects(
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
      const end = new Date(repository.endsAt).toISOString().slice(0, 10);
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
  } catch (error) {
    if (!(error instanceof UserError)) {
      throw error;
    }
    warn({ code: 'no-candidates', message: `Incident ${incident.id} has no candidates. ${error.message}` });
  }
}

/** More make the index larger, and narrow an incident of several jobs better. */
const STORED_CANDIDATES = 40;

export async function lineupsOf(
  incidents: Incident[],
  repository: Repository,
  settings: Settings,
  context: ReadContext
): Promise<Lineup[]> {
  const lineups: Lineup[] = [];
  for (const incident of incidents) {
    await nameSuspects(incident, repository, settings, context);
    const { range, candidates } = incident;
    lineups.push({
      range,
      candidates: candidates.slice(0, STORED_CANDIDATES),
      isWhole: candidates.length <= STORED_CANDIDATES,
    });
  }
  return lineups;
}

/** Takes them from what was stored for its jobs: the commits that are in every job's range. */
export function recallSuspects(incident: Incident, stored: Lineup[], settings: Settings): void {
  const { good, bad } = incident.range;
  const covering = stored.filter(({ range }) => range.good.start < bad.start && range.bad.start > good.start);
  const ends = [
    covering.find(({ range }) => range.good.start === good.start),
    covering.find(({ range }) => range.bad.start === bad.start),
  ];
  const [first, last] = ends;
  if (first && last) {
    const [{ afterCommit, inferred, link }, { upToCommit }] = [first.range, last.range];
    const fewest = least([first, last], ({ candidates }) => candidates.length) ?? first;
    const isInBoth = ({ commit }: Candidate) =>
      [first, last].every(({ isWhole, candidates }) => !isWhole || candidates.some((each) => each.commit === commit));
    const across = commitRangeLink({ commit: afterCommit }, { commit: upToCommit, repo: bad.repo }, settings);
    incident.range = {
      good,
      bad,
      afterCommit,
      upToCommit,
      inferred,
      link: first === last ? link : (incident.range.link ?? across),
    };
    incident.candidates = fewest.candidates.filter(isInBoth);
  }
}
