// npm runs this after it installs into a checkout, and again when it packs one. An install from git does both.
import { execSync } from 'node:child_process';

const { INIT_CWD, npm_command: command } = process.env;
const isOwnInstall = INIT_CWD === process.cwd() && ['install', 'ci'].includes(command);

execSync('npm run build:cli', { stdio: 'inherit' });
// Only a package needs the declarations, and they take ten times as long as the code.
if (!isOwnInstall) {
  execSync('npm run build:types', { stdio: 'inherit' });
}
