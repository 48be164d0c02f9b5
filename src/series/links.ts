import { idInSource, type Run, type RunRef } from '../model/run';
import type { Settings } from '../model/settings';

/** A run as answers give it: with the link that the settings ask for. */
export function linked(run: Run, { runUrl }: Settings): Run {
  if (runUrl === undefined) {
    return run;
  }
  const link = runUrl.replace(/\{(job|run)\}/g, (_, part) => encodePath(part === 'job' ? run.job : idInSource(run)));
  return { ...run, link };
}

export function runRef(run: Run, settings: Settings): RunRef {
  const { id, start, end, commit, repo, version, link, orderedAt } = linked(run, settings);
  return { id, start, end, commit, repo, version, link, orderedAt };
}

/** The commits after `good`, up to `bad`. Absent where a commit or the repository is unknown. */
export function commitRangeLink(
  good: Pick<Run, 'commit'>,
  bad: Pick<Run, 'commit' | 'repo'>,
  settings: Settings
): string | undefined {
  const repo = repoLink(bad, settings);
  if (!repo || !good.commit || !bad.commit) {
    return undefined;
  }
  return `${repo}/compare/${encodeURIComponent(good.commit)}...${encodeURIComponent(bad.commit)}`;
}

export function commitLink(run: Pick<Run, 'commit' | 'repo'>, settings: Settings): string | undefined {
  const repo = repoLink(run, settings);
  return repo && run.commit && `${repo}/commit/${encodeURIComponent(run.commit)}`;
}

function repoLink({ repo }: Pick<Run, 'repo'>, { repoUrl }: Settings): string | undefined {
  return repoUrl?.replace(/\/$/, '') ?? (repo && `https://github.com/${encodePath(repo)}`);
}

function encodePath(path: string): string {
  const segments = path.split('/').filter((segment) => segment !== '..');
  return segments.map(encodeURIComponent).join('/');
}
