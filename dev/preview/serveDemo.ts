import { settingsSchema } from '../../src/model/settings';
import { writeIndex } from '../../src/indexer/writeIndex';
import { writeDemoRepository } from '../demo/demoHistory';
import { DEMO_ALIASES } from '../demo/demoJobs';
import { writeDemo } from '../demo/writeDemo';
import { tempDir } from '../support/tempDir';
import type { TestServer } from '../support/testServer';
import { startWebServer } from '../support/webServer';
import type { PreviewOptions } from './startPreview';

export interface ServedDemo {
  /** The raw tree, on disk and over HTTP. */
  root: string;
  tree: TestServer;
  fromTree: PreviewOptions;
  /** The same answers in a few requests, where the tree takes over a thousand. */
  fromIndex: PreviewOptions;
  close(): Promise<void>;
}

/** Writes and indexes fresh demo results, and serves both forms on loopback. */
export async function serveDemo(): Promise<ServedDemo> {
  const [root, indexRoot, clone] = [tempDir(), tempDir(), tempDir()];
  await writeDemo(root);
  await writeDemoRepository(clone);
  const tree = await startWebServer({ root });
  const settings = { aliases: DEMO_ALIASES, runUrl: `${tree.url}/{job}/{run}/` };
  await writeIndex(root, indexRoot, settingsSchema.parse(settings), { repo: clone });
  const index = await startWebServer({ root: indexRoot });
  const from = (source: string, { url }: TestServer): PreviewOptions => ({
    url,
    jsonData: { source, address: url, ...settings },
    caption: 'Synthetic demo results',
  });
  return {
    root,
    tree,
    fromTree: from('web', tree),
    fromIndex: from('index', index),
    close: () => tree.close().then(index.close),
  };
}
