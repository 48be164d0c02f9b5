/** @jsx h */
/** A report as one page that runs no script and loads nothing. */
import { h, type ComponentChildren } from 'preact';
import { render } from 'preact-render-to-string';
import { fitted, safeUrl, type Block, type Chart, type Report, type Section, type Span } from '../answers/report';
import { printable } from '../model/printable';
import { chartSvg } from './chart';
import { flameFigure } from './flame';
import { STYLE } from './style';

const PAGE_BYTES = 950_000;
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

export function toHtml(whole: Report): string {
  return fitted(whole, PAGE_BYTES, (report) => `<!doctype html>\n${render(page(report))}\n`);
}

function page({ title, tone, blocks }: Report) {
  return (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta httpEquiv="Content-Security-Policy" content={POLICY} />
        <link rel="icon" href="data:," />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <main>
          <h1 className={tone}>{printable(title)}</h1>
          {blocks.map(blockOf)}
          <footer>Perf Trends. Times are UTC, and a chart has one step for each run.</footer>
        </main>
      </body>
    </html>
  );
}

function blockOf(block: Block): ComponentChildren {
  switch (block.type) {
    case 'text':
    case 'aside':
      return <p className={block.type}>{block.spans.map(spanOf)}</p>;
    case 'list':
      return [block.title && h('h3', {}, block.title), h('ul', {}, block.items.map(itemOf))];
    case 'table':
      return tableOf(block);
    case 'charts':
      return <div className="charts">{block.charts.map(figureOf)}</div>;
    case 'flame':
      return flameFigure(block.flame);
    case 'command':
      return <pre>{printable(block.text)}</pre>;
    case 'fold':
      return (
        <details>
          <summary>{block.title}</summary>
          {block.blocks.map(blockOf)}
        </details>
      );
    case 'sections':
      return block.sections.map(sectionOf);
  }
}

const itemOf = (spans: Span[]) => <li>{spans.map(spanOf)}</li>;

function spanOf(span: Span): ComponentChildren {
  if (typeof span === 'string') {
    // A long name breaks between its words.
    return printable(span)
      .split(/(?<=\w{12}_)/)
      .map((part, index) => [index > 0 && h('wbr', {}), part]);
  }
  const [text, url] = [printable(span.text), safeUrl(span.url)];
  return url ? <a href={url}>{text}</a> : span.tone ? <span className={`badge ${span.tone}`}>{text}</span> : text;
}

function tableOf({ columns, rows }: Block & { type: 'table' }) {
  const cellOf = (cell: Span, index: number) => {
    const { title, role } = columns[index];
    return h('td', { className: role, 'data-title': role === 'number' ? title : undefined }, spanOf(cell));
  };
  return (
    <table>
      <thead>
        <tr>{columns.map(({ title, role }) => h('th', { className: role }, title))}</tr>
      </thead>
      <tbody>{rows.map((row) => h('tr', {}, row.map(cellOf)))}</tbody>
    </table>
  );
}

function figureOf(chart: Chart) {
  return (
    <figure className={chart.tone}>
      <figcaption>
        <b>{spanOf(chart.title)}</b> {spanOf(chart.caption)}
      </figcaption>
      <div role="img" aria-label={`Chart of ${chart.title}`} dangerouslySetInnerHTML={{ __html: chartSvg(chart) }} />
    </figure>
  );
}

function sectionOf({ id, title, badge, blocks }: Section) {
  return (
    <section id={id} className={badge.tone}>
      <h2>
        {spanOf(badge)} {printable(title)}
      </h2>
      {blocks.map(blockOf)}
    </section>
  );
}
