import { candidateText } from '../answers/incidents';
import { foldedList, list, text, type Report, type Span } from '../answers/report';
import type { Explanation } from '../explain/explain';
import { sentencesOf } from '../explain/wording';
import type { Warning } from '../model/problems';
import { listSome } from '../model/suggest';
import { describeSeries } from '../series/series';
import { growthBlocks } from './ofProfiles';
import { caveatBlocks, toneOf } from './parts';

const CANDIDATES_IN_VIEW = 5;

export function explanationReport(explanation: Explanation, warnings: Warning[]): Report {
  const { incident, members, steady, profiles, candidates } = explanation;
  const suspects = candidates.map((each): Span[] => [{ text: candidateText(each), url: each.link }, `. ${each.why}`]);
  const later = suspects.slice(CANDIDATES_IN_VIEW);
  const flat = steady.map((each) => [`${describeSeries(each)} in ${each.job}`]);
  const paragraph = sentencesOf(explanation).join(' ');
  return {
    title: incident.title,
    tone: toneOf(incident),
    blocks: [
      // A span is clipped at a length that a paragraph exceeds.
      text(...paragraph.split(/(?<=\. )/)),
      ...list('Candidates', suspects.slice(0, CANDIDATES_IN_VIEW)),
      ...foldedList(`${later.length} more candidates`, later),
      ...growthBlocks(profiles),
      ...list(
        'Who moved',
        members.map((each) => [
          `${each.moved} of ${each.of} members of ${describeSeries(each)} in ${each.job}`,
          each.isFew ? `: ${listSome(each.names)}` : '',
        ])
      ),
      ...foldedList(`${flat.length} series that stayed flat`, flat),
      ...caveatBlocks([], warnings),
    ],
  };
}
