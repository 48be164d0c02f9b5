// Lets `npm start` and `npm test` work on a fresh clone: installs unless the lock file is already installed.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  execSync('npm ci --include=dev', { stdio: 'inherit' });
}
