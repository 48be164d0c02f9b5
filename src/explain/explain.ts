/** Why an incident happened, as far as its runs can tell: who moved, what did not, which functions grew, which commit. */
import type { Incident } from '../incidents/incident';
import { rankByFunctions } from '../incidents/suspects/rankByFunctions';
import type { Candidate } from '../model/repository';
import { functionsIn, type FunctionEvidence, type ProfileComparison } from '../series/runProfiles';
import { compareAround } from './compareAround';
import type { IncidentRuns } from './incidentRuns';
import { steadyNeighbours, type Neighbour } from './steadyNeighbours';
import { whoMoved, type MovedMembers } from './whoMoved';

/** Each list has the most telling first. */
export interface Explanation {
  incident: Incident;
  members: MovedMembers[];
  steady: Neighbour[];
  profiles: ProfileComparison[];
  functions: FunctionEvidence[];
  candidates: Candidate[];
}

export async function explain(incidentRuns: IncidentRuns): Promise<Explanation> {
  const { incident } = incidentRuns;
  const profiles = await compareAround(incidentRuns);
  const functions = functionsIn(profiles);
  return {
    incident,
    members: await whoMoved(incidentRuns),
    steady: await steadyNeighbours(incidentRuns),
    profiles,
    functions,
    candidates: rankByFunctions(incident.candidates, functions),
  };
}
