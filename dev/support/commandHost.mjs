// Runs one command after another for perftrends.ts, and replies with what each printed.
import { runCommandLine } from '../../lib/program.mjs';

process.on('message', async ({ args, cwd }) => {
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    process[stream].write = (text, written) => {
      printed[stream] += text;
      written?.();
      return true;
    };
  }
  process.chdir(cwd);
  process.exitCode = 0;
  const status = await runCommandLine(args);
  process.send({ status: process.exitCode || status, ...printed });
});
