/** An answer for people who have no Grafana, as data. Markdown and HTML are two renderings of it. All text is plain. */
export interface Report {
  /** The verdict. */
  title: string;
  tone: Tone;
  blocks: Block[];
}

export type Tone = 'bad' | 'unsure' | 'good' | 'quiet';

export type Span = string | { text: string; url?: string; tone?: Tone };

export type Block =
  | { type: 'text' | 'aside'; spans: Span[] }
  | { type: 'list'; title?: string; items: Span[][] }
  | { type: 'table'; columns: TableColumn[]; rows: Span[][] }
  | { type: 'charts'; charts: Chart[] }
  | { type: 'flame'; flame: Flame }
  | { type: 'command'; text: string }
  | { type: 'fold'; title: string; blocks: Block[] }
  | { type: 'sections'; sections: Section[] };

export interface TableColumn {
  title: string;
  /** A name takes the room that is left, and on a phone a line of its own. */
  role?: 'name' | 'number';
}

export interface Section {
  id: string;
  title: string;
  badge: { text: string; tone: Tone };
  blocks: Block[];
}

/** Positions count runs, so that a pause of a year takes no room. */
export interface Chart {
  title: string;
  caption: string;
  tone: Tone;
  unit: string;
  runs: Array<{ time: number; value: number | null }>;
  /** The runs are a few results whose order means nothing. */
  isSample?: boolean;
  /** Each runs from one position and value to another. */
  levels: Array<{ from: number; to: number; start: number; end: number }>;
  /** The first run that differs. */
  edge?: { at: number; label: string };
  /** Named places, such as releases. */
  marks?: Array<{ at: number; label: string; isMain: boolean }>;
  /** The new results of a check, drawn after the runs. */
  fresh?: number[];
  limit?: { value: number; label: string };
}

export interface Flame {
  title: string;
  caption: string;
  /** `start` and `width` are shares of the whole. `growth` runs from -1, for a call that is gone, to 1 for a new one. */
  boxes: Array<{ level: number; start: number; width: number; name: string; value: string; growth?: number }>;
}

export const text = (...spans: Span[]): Block => ({ type: 'text', spans });

export const aside = (...sentences: Array<string | undefined>): Block[] =>
  sentences.flatMap((sentence) => (sentence ? { type: 'aside', spans: [sentence] } : []));

export const fold = (title: string, count: number, ...blocks: Block[]): Block[] =>
  count > 0 ? [{ type: 'fold', title, blocks }] : [];

export const list = (title: string, items: Span[][]): Block[] =>
  items.length > 0 ? [{ type: 'list', title, items }] : [];

export const foldedList = (title: string, items: Span[][]) => fold(title, items.length, { type: 'list', items });

export const numberColumns = (...titles: string[]) => titles.map((title): TableColumn => ({ title, role: 'number' }));

/** Results can give any text as a run's link. Only the web, and the report's own pages, are linked to. */
export const safeUrl = (url?: string) => (url !== undefined && /^(https?:\/\/|#|\.\.?\/)/i.test(url) ? url : undefined);

/** No real name comes near this, and one that is far longer must not take a report's room. */
const LONGEST_TEXT = 400;

/**
 * The fullest rendering that is within `bytes`. Tables, lists and runs of sections are cut from their ends, where the
 * least urgent are, and say how much they lost.
 */
export function fitted(report: Report, bytes: number, render: (report: Report) => string): string {
  for (let most = 1024; ; most >>= 1) {
    const rendered = render({ ...report, title: clipped(report.title), blocks: cut(report.blocks, most) });
    if (most === 1 || new TextEncoder().encode(rendered).length <= bytes) {
      return rendered;
    }
  }
}

const clipped = (whole: string) => (whole.length > LONGEST_TEXT ? `${whole.slice(0, LONGEST_TEXT)}…` : whole);

function clippedSpan(span: Span): Span {
  if (typeof span === 'string') {
    return clipped(span);
  }
  return { ...span, text: clipped(span.text), url: span.url && span.url.length <= LONGEST_TEXT ? span.url : undefined };
}

/** A section's long tables give way before whole sections do, but its first few suspects stay. */
const withinSection = (most: number) => Math.max(most >> 3, Math.min(most, 8));

function cut(blocks: Block[], most: number): Block[] {
  const lines = (all: Span[][]) => all.slice(0, most).map((spans) => spans.map(clippedSpan));
  const rest = ({ length }: unknown[]) =>
    aside(length > most ? `${length - most} more did not fit. --format json lists them all.` : undefined);
  return blocks.flatMap((block): Block | Block[] => {
    switch (block.type) {
      case 'list':
        return [{ ...block, items: lines(block.items) }, ...rest(block.items)];
      case 'table':
        return [{ ...block, rows: lines(block.rows) }, ...rest(block.rows)];
      case 'sections': {
        const kept = block.sections.slice(0, most);
        const sections = kept.map((section) => ({
          ...section,
          title: clipped(section.title),
          blocks: cut(section.blocks, withinSection(most)),
        }));
        return [{ ...block, sections }, ...rest(block.sections)];
      }
      case 'fold':
        return { ...block, blocks: cut(block.blocks, most) };
      case 'charts':
        return { ...block, charts: block.charts.slice(0, most) };
      case 'flame': {
        const boxes = block.flame.boxes.slice(0, most).map((box) => ({ ...box, name: clipped(box.name) }));
        return { ...block, flame: { ...block.flame, boxes } };
      }
      case 'command':
        return { ...block, text: clipped(block.text) };
      default:
        return { ...block, spans: block.spans.map(clippedSpan) };
    }
  });
}
