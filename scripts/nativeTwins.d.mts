import type { Plugin } from 'esbuild';

export const nativeTwins: Plugin;
