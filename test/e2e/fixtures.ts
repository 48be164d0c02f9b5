import { test as base, expect } from '@playwright/test';
import { startDemoPrometheus } from '../../dev/demo/cluster/prometheus';
import { freePort } from '../../dev/support/programs';
import { serveDemo, type ServedDemo } from '../../dev/preview/serveDemo';
import { startPreview, type Preview, type PreviewOptions } from '../../dev/preview/startPreview';

export const OVERVIEW = '/d/perftrends-overview';
export const TRENDS = '/d/perftrends-trends';
export const COMPARE = '/d/perftrends-compare';
export const DESCHEDULER = '/d/perftrends-descheduler?var-job=gce-demo&from=now-2h&to=now';

/** The legend that Trends opens with on the demo. */
export const KUBE_PROXY_SERIES = [
  'aws-demo · control-plane',
  'aws-demo · nodes',
  'gce-demo · control-plane-us-east1-b',
  'gce-demo · nodes-us-east1-b',
];

/** Starts a preview, of the demo's index unless told otherwise, and goes to `path` in it. */
type Open = (path: string, options?: PreviewOptions) => Promise<void>;

/** Every test also fails if its page throws, or requests anything from another origin. */
export const test = base.extend<
  { open: Open; atEnd(...stops: Array<() => Promise<unknown>>): void },
  { demo: ServedDemo; cluster: { url: string; startedAt: number }; previewPort: number }
>({
  demo: [
    async ({}, use) => {
      const demo = await serveDemo();
      await use(demo);
      await demo.close();
    },
    { scope: 'worker' },
  ],

  /** A Prometheus that scrapes the synthetic cluster, from the first test that asks for it on. */
  cluster: [
    async ({}, use) => {
      const startedAt = Date.now();
      const { url, close } = await startDemoPrometheus();
      await use({ url, startedAt });
      await close();
    },
    { scope: 'worker' },
  ],

  /** Chromium keeps compiled scripts by their address. */
  previewPort: [async ({}, use) => use(await freePort()), { scope: 'worker' }],

  /** Stops programs even when the test fails. */
  async atEnd({}, use) {
    const stops: Array<() => Promise<unknown>> = [];
    await use((...more) => void stops.push(...more));
    await Promise.all(stops.map((stop) => stop()));
  },

  async open({ page, demo, previewPort }, use) {
    const previews: Preview[] = [];
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(`threw ${error.stack}`));
    page.on('request', (request) => {
      if (!previews.some(({ url }) => new URL(request.url()).origin === url)) {
        faults.push(`requested ${request.url()}`);
      }
    });
    await page.addInitScript(stopAnimations);
    await use(async (path, options = demo.fromIndex) => {
      const preview = await startPreview({ ...options, port: previews.length === 0 ? previewPort : undefined });
      previews.push(preview);
      await page.goto(preview.url + path);
    });
    await Promise.all(previews.map((preview) => preview.close()));
    expect(faults).toEqual([]);
  },
});

/** Without a GPU, the panels' loading bars take more processor time than their queries. */
function stopAnimations() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { animation: none !important; transition: none !important }');
  document.adoptedStyleSheets = [sheet];
}
