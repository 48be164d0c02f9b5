/** A chart as SVG. Its colours are the page's variables, so that it follows light and dark. */
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { Chart } from '../answers/report';
import { DAY_MS } from '../model/units';
import { axisOf, domainOf } from './chartDomain';

/** About a phone's width, so that its text is readable there and no larger on a desk. */
const SIZE = { width: 400, height: 180 };
/** The room of a check's new results, as a share of the history's. */
const FRESH_SHARE = 0.12;
/** Up to so many runs get a dot of their own. Beyond, the line's small markers take a tenth of the bytes. */
const SPARSE_RUNS = 40;

const { document } = parseHTML('<html></html>');

export function chartSvg(chart: Chart): string {
  const { runs, levels, edge, marks = [], fresh = [], limit, unit, isSample } = chart;
  const last = runs.length - 1;
  const room = fresh.length > 0 ? Math.max(1, FRESH_SHARE * last, Math.min(fresh.length, last)) : 0;
  const freshAt = (index: number) => last + (room * (index + 1.5)) / (fresh.length + 1);
  const end = Math.max(1, last + 1.1 * room);
  const [faint, accent] = ['var(--faint)', 'var(--tone)'];
  const label = { fontWeight: 600, stroke: 'var(--card)', strokeWidth: 4 };
  const isLate = edge && edge.at > end / 2;
  const ticks = isSample ? [0] : [0, last > 3 ? last >> 1 : 0, last].filter((at, index) => at > 0 || index === 0);
  // A gap is drawn only where it is the news.
  const points = runs.map(({ value }, at) => [at, value]).filter(([, value]) => value !== null || levels.length === 0);
  const isSparse = runs.length <= SPARSE_RUNS;
  const markColour = ({ isMain }: { isMain: boolean }) => (isMain ? accent : faint);
  const y = axisOf(domainOf(chart), unit);
  const plot = Plot.plot({
    ...{ ...SIZE, document, className: 'plot' },
    ...{ marginTop: 20, marginRight: 10, marginBottom: 24, marginLeft: 50 },
    x: { domain: [0, end], inset: 6, axis: null },
    y: { domain: y.domain, clamp: true },
    marks: [
      Plot.gridY(y.ticks),
      Plot.axisY(y.ticks, { tickSize: 0, fill: faint, label: null, tickFormat: y.format }),
      Plot.text([y.name], { frameAnchor: 'top-left', dx: -46, dy: -19, fill: faint }),
      ...ticks.map((at) =>
        Plot.text([isSample ? 'base' : dateText(chart, at)], {
          ...{ x: at, frameAnchor: 'bottom', dy: 20, fill: faint },
          textAnchor: at === 0 ? 'start' : at === last ? 'end' : 'middle',
        })
      ),
      edge && Plot.ruleX([edge.at], { stroke: accent, strokeDasharray: '3 3' }),
      Plot.ruleX(marks, { x: 'at', stroke: markColour, strokeDasharray: '3 3' }),
      Plot.text(marks, { x: 'at', text: 'label', frameAnchor: 'top', dy: -16, fill: markColour, ...label }),
      limit && Plot.ruleY([limit.value], { stroke: faint, strokeDasharray: '4 3' }),
      Plot.line(isSample ? [] : points, { stroke: 'var(--line)', strokeWidth: 1, marker: isSparse ? null : 'dot' }),
      Plot.dot(isSparse ? points : [], { r: isSample ? 4 : 2.5, fill: 'var(--line)' }),
      Plot.link(levels, { x1: 'from', x2: 'to', y1: 'start', y2: 'end', strokeWidth: 2, stroke: levelColour(chart) }),
      Plot.dot(fresh, {
        x: (_, index) => freshAt(index),
        y: Plot.identity,
        r: 4.5,
        fill: accent,
        stroke: 'var(--card)',
      }),
      Plot.text(fresh.length > 0 ? ['new'] : [], {
        x: end,
        frameAnchor: 'top',
        dy: -16,
        textAnchor: 'end',
        fill: accent,
        ...label,
      }),
      limit && Plot.text([limit.label], { y: limit.value, frameAnchor: 'left', dx: 4, dy: -8, fill: faint, ...label }),
      edge &&
        Plot.text([edge.label], {
          ...{ x: edge.at, frameAnchor: 'top', dy: -16, fill: accent, ...label },
          textAnchor: isLate ? 'end' : 'start',
        }),
    ],
  });
  // The page styles all its charts at once.
  plot.querySelector('style')?.remove();
  return plot.outerHTML.replace(/ (?:d|x1|x2|y1|y2|cx|cy|transform)="[^"]*"/g, (shape) =>
    shape.replace(/(\.\d)\d+/g, '$1')
  );
}

function levelColour({ edge }: Chart) {
  return ({ to }: Chart['levels'][number]) => (edge && to >= edge.at ? 'var(--tone)' : 'var(--text)');
}

function dateText({ runs }: Chart, at: number): string {
  const isBrief = runs[runs.length - 1].time - runs[0].time < 2 * DAY_MS;
  const time = new Date(runs[at].time).toISOString();
  return isBrief ? `${time.slice(5, 10)} ${time.slice(11, 16)}` : time.slice(0, 10);
}
