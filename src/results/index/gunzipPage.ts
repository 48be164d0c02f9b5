/** The command's build takes `node/gunzipPage.ts` in this file's place. */
import { gunzipSync } from 'fflate';

export const gunzipPage = (page: Uint8Array, size: number): Uint8Array =>
  gunzipSync(page, { out: new Uint8Array(size) });
