import * as z from 'zod';
import { candidateText, findIncidents, incidentJson } from '../answers/incidents';
import { defineKind } from '../answers/kind';
import {
  detectionOptions,
  flag,
  OUT_HELP,
  queryOf,
  repoOption,
  reportFiles,
  seriesOptions,
  triageOption,
} from '../answers/options';
import { explain } from '../explain/explain';
import { loadIncidentRuns } from '../explain/incidentRuns';
import { sentencesOf } from '../explain/wording';
import { formatValue } from '../model/formatNumbers';
import { withoutTouches } from '../model/repository';
import { explanationReport } from '../report/ofExplanation';
import { createContext } from '../series/engine';
import { functionJson } from '../series/runProfiles';
import { describeSeries } from '../series/series';

/** Of each sort of evidence. More belong in `--format json`, or a report. */
const LINES_SHOWN = 5;

export const explainKind = defineKind({
  usage: 'explain <source> <id>',
  description:
    'say why an incident happened: who moved, what did not, which functions grew and which commit touched them',
  options: {
    id: z.string().trim().min(1),
    ...seriesOptions,
    ...detectionOptions,
    ...triageOption,
    ...repoOption,
    out: flag('<file...>', OUT_HELP, reportFiles.optional()),
  },
  async reply(options, { engine, scope }) {
    const query = queryOf(options);
    const { incidents, jobs, warnings: ofIncidents } = await findIncidents(engine, query, scope, { id: options.id });
    const context = createContext(scope);
    ofIncidents.forEach(context.warn);
    const explanation = await explain(await loadIncidentRuns(engine, query, incidents[0], jobs, context));
    const { incident, members, steady, functions, candidates } = explanation;
    const [sentences, warnings] = [sentencesOf(explanation), context.warnings()];
    const evidence = {
      moved: members.map((each) => `${each.moved} of ${each.of} members of ${describeSeries(each)} in ${each.job}`),
      flat: steady.map((each) => `${describeSeries(each)} in ${each.job}`),
      grew: functions.map(
        ({ name, profile, before, after, unit }) =>
          `${name}, ${formatValue(before, unit)} → ${formatValue(after, unit)} in ${profile}`
      ),
      candidate: candidates.map((each) => `${candidateText(each)}. ${each.why}`),
    };
    const lines = Object.entries(evidence).flatMap(([heading, all]) => [
      ...all.slice(0, LINES_SHOWN).map((line) => `${heading}: ${line}`),
      ...(all.length > LINES_SHOWN ? [`${heading}: ${all.length - LINES_SHOWN} more`] : []),
    ]);
    return {
      result: {
        incident: incidentJson({ ...incident, candidates }),
        summary: sentences.join(' '),
        members: members.map(({ values: _, ...movers }) => movers),
        steady,
        functions: functions.map(functionJson),
        candidates: candidates.map(withoutTouches),
      },
      sheet: { rows: [], columns: [], notes: [...sentences, '', ...lines] },
      get report() {
        return explanationReport(explanation, warnings);
      },
      warnings,
    };
  },
});
