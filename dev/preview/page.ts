import express, { type Router } from 'express';
import { resolve } from 'node:path';
import type { BootData } from './bootData';

const ICONS = 'node_modules/@grafana/ui/dist/public/img/icons';
const STYLES = {
  '/public/uplot.css': 'uplot/dist/uPlot.min.css',
  '/public/grid.css': '@grafana/react-data-grid/lib/styles.css',
};
const LOADER = {
  '/public/system.js': 'systemjs/dist/system.min.js',
  '/public/amd.js': 'systemjs/dist/extras/amd.min.js',
};
const FONTS = {
  '/public/fonts/inter/Inter-Italic.woff2': '@fontsource/inter/files/inter-latin-400-italic.woff2',
  '/public/fonts/inter/Inter-Regular.woff2': '@fontsource/inter/files/inter-latin-400-normal.woff2',
  '/public/fonts/inter/Inter-Medium.woff2': '@fontsource/inter/files/inter-latin-500-normal.woff2',
};

/** The files that Grafana's packages expect under `/public`. */
export function pageAssets(hostScript: string): Router {
  const router = express.Router();
  const serve = (url: string, file: string) =>
    router.get(url, (_, response) => response.sendFile(resolve(file), { dotfiles: 'allow' }));
  serve('/public/host.js', hostScript);
  for (const [url, file] of Object.entries({ ...STYLES, ...LOADER, ...FONTS })) {
    serve(url, `node_modules/${file}`);
  }
  router.use('/public/build/img/icons', express.static(ICONS));
  // The package ships only some of Grafana's icons.
  serve('/public/build/img/icons/unicons/angle-double-left.svg', `${ICONS}/unicons/angle-left.svg`);
  serve('/public/build/img/icons/*rest', `${ICONS}/unicons/circle.svg`);
  return router;
}

export function pageHtml(boot: BootData): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Perf Trends preview</title>
<link rel="icon" href="data:,">
${Object.keys(STYLES)
  .map((url) => `<link rel="stylesheet" href="${url}">`)
  .join('')}
<body style="margin: 0"><div id="root"></div>
<script>
  window.__grafana_public_path__ = '/public/';
  window.grafanaBootData = { settings: { featureToggles: {} }, user: {}, navTree: [], assets: {} };
  window.previewBootData = ${JSON.stringify(boot).replaceAll('<', '\\u003c')};
</script>
${[...Object.keys(LOADER), '/public/host.js'].map((url) => `<script src="${url}"></script>`).join('')}
</html>`;
}
