import type { DataFrame, QueryResultMetaNotice } from '@grafana/data';
import type { Warning } from '../../model/problems';

const MAX_WARNINGS = 10;

/** Puts warnings on the first frame, where the panel's header finds them. If there is no data, says `whyEmpty` too. */
export function withNotices(frames: DataFrame[], warnings: Warning[], whyEmpty?: string): DataFrame[] {
  const messages = [...new Set(warnings.map(({ message }) => message))];
  const shown = messages.slice(0, MAX_WARNINGS);
  if (messages.length > shown.length) {
    shown.push(`There are ${messages.length - shown.length} more warnings; the perftrends command prints them all.`);
  }
  const notices = shown.map((text): QueryResultMetaNotice => ({ severity: 'warning', text }));
  if (whyEmpty && frames.every(({ length }) => length === 0)) {
    notices.push({ severity: 'info', text: whyEmpty });
  }
  return notices.reduce(withNotice, frames);
}

/** Where there is no frame to carry the notice, adds an empty one. */
export function withNotice(frames: DataFrame[], notice: QueryResultMetaNotice): DataFrame[] {
  const [first = { fields: [], length: 0 }, ...rest] = frames;
  return [{ ...first, meta: { ...first.meta, notices: [...(first.meta?.notices ?? []), notice] } }, ...rest];
}
