/** @jsx h */
/** A flame graph that needs no script. Pointing at a call shows its name and cost. */
import { max } from 'd3-array';
import { h } from 'preact';
import type { Flame } from '../answers/report';
import { printable } from '../model/printable';

const WIDTH = 920;
const ROW = 16;
const CHARACTER_WIDTH = 6.2;

export function flameFigure({ title, caption, boxes }: Flame) {
  const height = ROW * (1 + (max(boxes, ({ level }) => level) ?? 0));
  return (
    <figure className="flame">
      <figcaption>
        <b>{printable(title)}</b> {caption}
      </figcaption>
      <svg role="img" aria-label={`Flame graph of ${title}`} viewBox={`0 0 ${WIDTH} ${height}`}>
        {boxes.map(boxOf)}
      </svg>
    </figure>
  );
}

function boxOf({ level, start, width, name, value, growth }: Flame['boxes'][number]) {
  const [x, y, pixels] = [+(start * WIDTH).toFixed(1), level * ROW, +(width * WIDTH).toFixed(1)];
  const room = Math.floor((pixels - 6) / CHARACTER_WIDTH);
  const label = printable(name.length > room ? `${name.slice(0, room - 1)}…` : name);
  const tone = growth === undefined ? 'link' : growth > 0 ? 'bad' : 'good';
  const strength = Math.round(growth === undefined ? 20 : 70 * Math.abs(growth));
  return (
    <g>
      <title>{`${printable(name)}: ${value}`}</title>
      <rect
        x={x}
        y={y}
        width={pixels}
        height={ROW}
        fill={`color-mix(in srgb, var(--${tone}) ${strength}%, var(--rule))`}
      />
      {room > 3 && h('text', { x: x + 3, y: y + ROW - 4 }, label)}
    </g>
  );
}
