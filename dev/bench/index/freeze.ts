import { chromium } from '@playwright/test';
import playwrightConfig from '../../../playwright.config';
import type { Query } from '../../../src/model/query';
import { PLUGIN_UID } from '../../preview/bootData';
import { startPreview } from '../../preview/startPreview';
import { startGcsServer } from '../../support/gcsServer';
import { atMost, type Row } from '../printRows';

interface Source {
  query(request: object): import('rxjs').Observable<{ data: Array<{ length: number }> }>;
}

/** The page's module loader. */
declare const System: { import<Module>(name: string): Promise<Module> };

/** The built plugin reads the raw tree through the GCS API, in Chromium. No panel draws, so any freeze is the plugin's. */
export async function freezeRows(tree: string, query: Query): Promise<Row[]> {
  const bucket = await startGcsServer({ root: tree, bucket: 'results' });
  const preview = await startPreview({ jsonData: { source: 'gcs', bucket: 'results', endpoint: bucket.url } });
  const browser = await chromium.launch(playwrightConfig.use?.launchOptions);
  try {
    const page = await browser.newPage();
    const measure = async () => {
      await page.goto(`${preview.url}/settings`);
      await page.getByRole('button', { name: /Save & test/ }).waitFor();
      return page.evaluate(queryWithHeartbeat, { query, uid: PLUGIN_UID });
    };
    const [first, reloaded] = [await measure(), await measure()];
    return [
      atMost('Longest task of the page (50: none longer), from the bucket, ms', first.longestTask, 100, 50),
      atMost('Longest task of the page, after a reload, ms', reloaded.longestTask, 100, 50),
      atMost('Longest wait of a timer, from the bucket, ms', first.timerWait, 100, 50),
      atMost('Longest wait of a timer, after a reload, ms', reloaded.timerWait, 100, 50),
      atMost('That chart from the bucket, s', first.seconds),
      atMost('That chart after a reload, s', reloaded.seconds),
    ];
  } finally {
    await Promise.all([browser.close(), preview.close(), bucket.close()]);
  }
}

/** Runs in the page. */
async function queryWithHeartbeat({ query, uid }: { query: Query; uid: string }) {
  const [runtime, data, rxjs] = await Promise.all([
    System.import<{ getDataSourceSrv(): { get(uid: string): Promise<Source> } }>('@grafana/runtime'),
    System.import<typeof import('@grafana/data')>('@grafana/data'),
    System.import<typeof import('rxjs')>('rxjs'),
  ]);
  const source = await runtime.getDataSourceSrv().get(uid);
  const range = { from: data.dateTime(0), to: data.dateTime('2100-01-01'), raw: {} };
  await new Promise((idle) => setTimeout(idle, 1000));

  const start = performance.now();
  // Browsers report only tasks of over 50 ms. Input and drawing wait for one task; a timer can wait for several.
  let [beat, timerWait, longestTask] = [start, 0, 50];
  new PerformanceObserver((tasks) => {
    longestTask = Math.max(longestTask, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: 'longtask' });
  const heartbeat = setInterval(() => {
    timerWait = Math.max(timerWait, performance.now() - beat);
    beat = performance.now();
  }, 1);
  const answer = await rxjs.lastValueFrom(source.query({ targets: [{ ...query, refId: 'A' }], range, scopedVars: {} }));
  await new Promise((next) => setTimeout(next, 5));
  clearInterval(heartbeat);
  if (!(answer.data[0]?.length > 0)) {
    throw new Error(`The chart is empty: ${JSON.stringify(answer)}`);
  }
  return { longestTask, timerWait, seconds: (performance.now() - start) / 1000 };
}
