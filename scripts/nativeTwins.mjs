import { basename, resolve } from 'node:path';

/** For esbuild. These files of the engine have twins in `src/node`, which call Node's own code and are much faster. */
export const nativeTwins = {
  name: 'native twins',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.[./\w]*\/(gunzip|gunzipPage|sha256)$/ }, ({ path }) => ({
      path: resolve('src/node', `${basename(path)}.ts`),
    })),
};
