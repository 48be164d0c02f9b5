/** Messages without a server: each incident is posted to a webhook once, and so is its recovery. */
import { group, max } from 'd3-array';
import * as z from 'zod';
import { caveatOf, counted } from '../answers/columns';
import { incidentJson } from '../answers/incidents';
import { defineKind, type Sheet } from '../answers/kind';
import { chatText, incidentMessage } from '../answers/message';
import { detectionOptions, flag, queryOf, repoOption, seriesOptions, triageOption } from '../answers/options';
import { assess } from '../incidents/assess';
import { groupWithId } from '../incidents/decide/match';
import { isOpen, type Incident, type Member } from '../incidents/incident';
import { addCandidates } from '../incidents/suspects/candidates';
import type { NotifyState } from '../model/notifyState';
import { messageOf } from '../model/problems';
import { createContext } from '../series/engine';

const { runs: _runs, from: _from, ...selection } = seriesOptions;

interface Notification {
  incident: Incident;
  status: NotifyState['told'][string];
}

export const notifyKind = defineKind({
  usage: 'notify <source>',
  description: 'post each new incident, and its recovery, to a webhook',
  options: {
    // Any text passes here, since the command line repeats a value that it refuses.
    webhook: flag('<url>', 'where to post; PERFTRENDS_WEBHOOK gives it too', z.string().optional()),
    state: flag('<file>', 'the file that remembers what was told, which is made if need be', z.string()),
    dryRun: flag('', 'show the messages that are due, and neither send nor remember them', z.boolean().optional()),
    ...selection,
    ...detectionOptions,
    ...triageOption,
    ...repoOption,
  },
  reply: ({ webhook, state: file, dryRun, ...options }, { engine, scope, withOutbox }) =>
    withOutbox({ webhook, file, dryRun }, async ({ state, save, post }) => {
      const context = createContext(scope);
      const { all, jobs, unjudged, leftOut } = await assess(engine, queryOf(options), context);
      const newest = Object.fromEntries(jobs.flatMap(({ job, span }) => (span ? [[job, span.newest]] : [])));
      // A first run starts from now, and a job that is new from the last run, so that neither tells years of history.
      const lastTime = max(Object.values(state.toldUpTo));
      const starts = Object.entries(newest).map(([job, time]) => [job, lastTime ?? time]);
      state.toldUpTo = { ...Object.fromEntries(starts), ...state.toldUpTo };
      // A file that cannot be written is found before anything is sent.
      await save();

      const toldIds = toldIdsOf(all.incidents, state);
      const remember = ({ id, members }: Incident, status: Notification['status']) =>
        [...members.map((member) => member.id), ...(toldIds.get(id) ?? [])].forEach(
          (each) => (state.told[each] = status)
        );
      // Members that have joined since are part of what was told.
      all.incidents
        .filter(({ id }) => awaitsRecovery(toldIds.get(id), state))
        .forEach((incident) => remember(incident, 'open'));
      const due = all.incidents.flatMap((incident) => notificationOf(incident, toldIds.get(incident.id), state) ?? []);
      await addCandidates(
        engine,
        due.map(({ incident }) => incident),
        jobs,
        context
      );
      const sent: Row[] = [];
      const failed: string[] = [];
      for (const { incident, status } of due) {
        const { id, title } = incident;
        const message = incidentMessage(incident, engine.settings.alerts ?? {});
        const text = chatText(id, { ...message, title: status === 'open' ? title : `Recovered: ${title}` });
        try {
          await post({ text, incident: incidentJson(incident) }, scope.signal);
        } catch (error) {
          scope.signal?.throwIfAborted();
          failed.push(id);
          context.warn({ code: 'not-sent', message: `${id} was not sent, and is due next time. ${messageOf(error)}` });
          continue;
        }
        sent.push({ id, text });
        remember(incident, status);
        await save();
      }
      if (failed.length === 0) {
        Object.assign(state.toldUpTo, newest);
      }
      await save();
      return {
        result: { sent: sent.map(({ id }) => id), failed },
        sheet: { ...notifySheet(sent, dryRun), caveat: caveatOf(unjudged, leftOut) },
        warnings: context.warnings(),
        exitStatus: failed.length > 0 ? 1 : 0,
      };
    }),
});

/** The ids under which each incident was told. Other settings, or another release, may since have shifted its own. */
function toldIdsOf(incidents: Incident[], { told }: NotifyState): Map<string | undefined, string[]> {
  const owners = new Map(incidents.flatMap((incident) => incident.members.map(({ id }) => [id, incident])));
  return group(Object.keys(told), (id) => (owners.get(id) ?? groupWithId(id, incidents))?.id);
}

/** It was told, and its recovery was not. */
const awaitsRecovery = (toldIds: string[] = [], { told }: NotifyState) => toldIds.some((id) => told[id] === 'open');

function notificationOf(
  incident: Incident,
  toldIds: string[] | undefined,
  state: NotifyState
): Notification | undefined {
  if (awaitsRecovery(toldIds, state)) {
    return hasRecovered(incident) ? { incident, status: 'recovered' } : undefined;
  }
  // An alert that has aged out since the last run was missed only because nobody looked.
  const isDue = ({ job, alert }: Member) => alert && (alert.resolvedRun?.start ?? Infinity) > state.toldUpTo[job];
  return incident.members.filter(isOpen).some(isDue) ? { incident, status: 'open' } : undefined;
}

/** It is still `firing` while a relapse would be part of it, so a cause that flaps is told once. */
function hasRecovered({ members, firing }: Incident): boolean {
  // A decision takes a member's alert away, and an ignored series never had one.
  const watched = members.filter(
    ({ alert, decision, verdict, isRetired }) => (alert ?? decision) && verdict !== 'improvement' && !isRetired
  );
  return !firing && watched.length > 0 && watched.every(({ status }) => status === 'recovered');
}

interface Row {
  id: string;
  text: string;
}

function notifySheet(rows: Row[], dryRun?: boolean): Sheet<Row> {
  return {
    rows,
    columns: [
      { title: 'Id', value: ({ id }) => id },
      { title: 'Text', value: ({ text }) => text },
    ],
    paragraphs: rows.map(({ text }) => ({ label: dryRun ? 'due' : 'sent', lines: text.split(/\n| · /) })),
    notes: [`${dryRun ? 'Would send' : 'Sent'} ${counted(rows.length, 'message')}.`],
  };
}
