import { test as base, expect } from '@playwright/test';
import { serveDemo, type ServedDemo } from '../../dev/preview/serveDemo';
import { startPreview, type Preview, type PreviewOptions } from '../../dev/preview/startPreview';

/** Starts a preview, of the demo's index unless told otherwise, and goes to `path` in it. */
type Open = (path: string, options?: PreviewOptions) => Promise<void>;

/** Every test also fails if its page throws, or requests anything from another origin. */
export const test = base.extend<{ open: Open }, { demo: ServedDemo }>({
  demo: [
    async ({}, use) => {
      const demo = await serveDemo();
      await use(demo);
      await demo.close();
    },
    { scope: 'worker' },
  ],

  async open({ page, demo }, use) {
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
      const preview = await startPreview(options);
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
