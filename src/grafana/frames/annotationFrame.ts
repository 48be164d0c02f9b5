import { FieldType, textUtil, type DataFrame } from '@grafana/data';
import { tableFrame } from './tableFrame';

export interface Annotation {
  time: number;
  title: string;
  lines: string[];
  tags: string[];
  links: Array<[label: string, url: string | undefined]>;
}

export function annotationFrame(annotations: Annotation[]): DataFrame {
  return tableFrame('annotations', annotations, [
    { name: 'time', type: FieldType.time, value: ({ time }) => time },
    { name: 'title', value: ({ title }) => title },
    { name: 'text', value: htmlOf },
    { name: 'tags', value: ({ tags }) => tags.join(',') },
  ]);
}

/** Grafana shows an annotation's text as HTML. */
function htmlOf({ lines, links }: Annotation): string {
  const anchors = links.flatMap(([label, url]) =>
    url
      ? `<a href="${textUtil.escapeHtml(textUtil.sanitizeUrl(url))}" target="_blank" rel="noreferrer">${label}</a>`
      : []
  );
  return [...lines.map(textUtil.escapeHtml), anchors.join(' · ')].filter(Boolean).join('<br>');
}
