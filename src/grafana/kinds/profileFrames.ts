import type { DataFrame } from '@grafana/data';
import { findProfile, profileText } from '../../answers/profile';
import type { Query } from '../../model/query';
import { flameFrame } from '../frames/flameFrame';
import { withNotices } from '../frames/notices';
import { lineFrame } from '../frames/summaries';
import type { PanelContext } from './queryKind';

export async function profileFrames({ engine, scope }: PanelContext, query: Query): Promise<DataFrame[]> {
  const answer = await findProfile(engine, query, scope);
  const { metric, profile, base, warnings } = answer;
  const frame = query.layout === 'summary' ? lineFrame(profileText(answer), false) : flameFrame(metric, profile, base);
  return withNotices([frame], warnings);
}
