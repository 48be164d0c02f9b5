#!/usr/bin/env node
import { runCommandLine } from './program';

// `perftrends … | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

void runCommandLine(process.argv.slice(2)).then((status) => (process.exitCode = status));
