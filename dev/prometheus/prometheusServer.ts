/** A real Prometheus on loopback, with a past. */
import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { startProgram, type Program } from '../support/programs';

/** Adds an OpenMetrics file to the data in `directory`. Prometheus finds it when it next starts. */
export async function backfill(directory: string, historyFile: string): Promise<void> {
  // The file is read once for each block, so blocks are as long as they can be.
  const args = [
    'tsdb',
    'create-blocks-from',
    'openmetrics',
    '--max-block-duration=1000h',
    historyFile,
    join(directory, 'data'),
  ];
  await promisify(execFile)('promtool', args);
}

export async function startPrometheus(directory: string, config: object = {}): Promise<Program> {
  const configFile = join(directory, 'prometheus.yml');
  await writeFile(configFile, stringify(config));
  return startProgram({
    command: 'prometheus',
    args: (port) => [
      `--config.file=${configFile}`,
      `--storage.tsdb.path=${join(directory, 'data')}`,
      `--web.listen-address=127.0.0.1:${port}`,
    ],
    readyPath: '/-/ready',
  });
}
