import { execFileSync } from 'node:child_process';
import { tempDir, writeFiles, type Files } from '../../dev/support/tempDir';

/** A new repository on the branch `main`, which the user's own git settings do not reach. */
export function gitHistory() {
  const directory = tempDir();
  let date = '';
  function git(...args: string[]): string {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return execFileSync('git', [...identity, ...args], { cwd: directory, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }
  function commit(time: number, message: string, files: Files = {}): string {
    date = new Date(time).toISOString();
    writeFiles(directory, files);
    git('add', '--all');
    git('commit', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  }
  /** A pull request of one commit that was written a day before. */
  function merge(time: number, message: string, files: Files): string {
    git('checkout', '-B', 'topic');
    commit(time - 86_400_000, 'Work in progress', files);
    git('checkout', 'main');
    date = new Date(time).toISOString();
    git('merge', '--no-ff', '--message', message, 'topic');
    return git('rev-parse', 'HEAD');
  }
  function clone(...flags: string[]): string {
    const copy = tempDir();
    git('clone', ...flags, `file://${directory}`, copy);
    return copy;
  }
  git('init', '--initial-branch=main');
  return { directory, git, commit, merge, clone };
}
