#!/usr/bin/env node
import { runCommandLine } from './program';

// `perftrends … | head` closes the pipe early, which is no failure, and must not hide one either.
process.stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || process.exit(1));

void runCommandLine(process.argv.slice(2)).then((status) => (process.exitCode ||= status));
