import { startProgram, type Program } from './programs';
import { tempDir } from './tempDir';

/** Serves a directory with Caddy's own listings, and with the validators that let a browser cache its files. */
export function startCaddy(root: string): Promise<Program> {
  const home = tempDir();
  return startProgram({
    command: 'caddy',
    args: (port) => ['file-server', '--browse', '--root', root, '--listen', `127.0.0.1:${port}`],
    env: { XDG_CONFIG_HOME: home, XDG_DATA_HOME: home },
  });
}
