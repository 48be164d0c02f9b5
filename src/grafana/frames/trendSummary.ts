/** One line above a chart: what it draws or why it is empty, and links to the ranges that its runs would fill. */
import type { DataFrame } from '@grafana/data';
import { counted } from '../../answers/columns';
import type { TrendAnswer } from '../../answers/trend';
import { dayOf } from '../../model/formatTime';
import { TRENDS_PAGE } from '../../series/trendsPage';
import { stretchesOf, withMargins, type TimeSpan } from './stretches';
import { lineFrame } from './summaries';
import type { FieldSpec } from './tableFrame';

/** Runs that fill less of the range than this are offered a closer look. More offers it needlessly. */
const CRAMPED = 1 / 3;
const MOST_LINKS = 3;

/** `elsewhere` are the starts of runs outside the range, for when there is none in it. */
export function trendSummary({ series, warnings }: TrendAnswer, [from, to]: TimeSpan, elsewhere: number[]): DataFrame {
  const times = [...new Set(series.flatMap(({ points }) => points.map(({ time }) => time)))];
  const offered =
    times.length > 0 ? stretchesOf(times).filter(([a, b]) => b - a < CRAMPED * (to - from)) : stretchesOf(elsewhere);
  const text =
    series.length > 0
      ? `${series.length} series over ${counted(times.length, 'run')}.`
      : (warnings.find(({ code }) => code === 'no-series') ?? warnings.at(0))?.message;
  return lineFrame(text ?? 'Nothing is selected.', series.length === 0, offered.slice(-MOST_LINKS).map(zoomField));
}

function zoomField(span: TimeSpan, index: number): FieldSpec<null> {
  const [from, to] = withMargins(span);
  const days = [...new Set(span.map(dayOf))].join(' – ');
  const url = () => `from=${from}&to=${to}`;
  const link = {
    title: 'Fit the chart to these runs',
    field: `zoomLink${index}`,
    prefix: `${TRENDS_PAGE}?\${__all_variables}&`,
    url,
  };
  return { name: `Zoom ${index + 1}`, value: () => `Zoom to ${days}`, links: [link], width: 255 };
}
