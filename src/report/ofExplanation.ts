import { candidateText } from '../answers/incidents';
import { fold, text, type Block, type Report, type Span } from '../answers/report';
import type { Explanation } from '../explain/explain';
import { sentencesOf } from '../explain/wording';
import type { Warning } from '../model/problems';
import { listSome } from '../model/suggest';
import { describeSeries } from '../series/series';
import { growthBlocks } from './ofProfiles';
import { smallPrint, toneOf } from './parts';

const CANDIDATES_IN_VIEW = 5;

export function explanationReport(explanation: Explanation, warnings: Warning[]): Report {
  const { incident, members, steady, profiles, candidates } = explanation;
  const list = (title: string, items: Span[][]): Block[] => (items.length > 0 ? [{ type: 'list', title, items }] : []);
  const suspects = candidates.map((each): Span[] => [{ text: candidateText(each), url: each.link }, `. ${each.why}`]);
  const later = suspects.slice(CANDIDATES_IN_VIEW);
  return {
    title: incident.title,
    tone: toneOf(incident),
    blocks: [
      // A span is clipped at a length that a paragraph exceeds.
      text(
        ...sentencesOf(explanation)
          .join(' ')
          .split(/(?<=\. )/)
      ),
      ...list('Candidates', suspects.slice(0, CANDIDATES_IN_VIEW)),
      ...fold(`${later.length} more candidates`, later.length, { type: 'list', items: later }),
      ...growthBlocks(profiles),
      ...list(
        'Who moved',
        members.map((each) => [
          `${each.moved} of ${each.of} members of ${describeSeries(each)} in ${each.job}`,
          each.isFew ? `: ${listSome(each.names)}` : '',
        ])
      ),
      ...fold(`${steady.length} series that stayed flat`, steady.length, {
        type: 'list',
        items: steady.map((each) => [`${describeSeries(each)} in ${each.job}`]),
      }),
      ...smallPrint([], warnings),
    ],
  };
}
