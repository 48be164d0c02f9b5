/** Why an incident happened, as far as its runs can tell: who moved, what did not, which functions grew, which commit. */
import type { Incident } from '../incidents/incident';
import { rankByFunctions } from '../incidents/suspects/rankByFunctions';
import type { Candidate } from '../model/repository';
import { functionsIn, type FunctionEvidence, type ProfileComparison } from '../series/runProfiles';
import { compareAround } from './compareAround';
import type { Scene } from './scene';
import { steadyNeighbours, type Neighbour } from './steadyNeighbours';
import { whoMoved, type Movers } from './whoMoved';

/** Each list has the most telling first. */
export interface Explanation {
  incident: Incident;
  members: Movers[];
  steady: Neighbour[];
  profiles: ProfileComparison[];
  functions: FunctionEvidence[];
  candidates: Candidate[];
}

export async function explain(scene: Scene): Promise<Explanation> {
  const { incident } = scene;
  const profiles = await compareAround(scene);
  const functions = functionsIn(profiles);
  return {
    incident,
    members: await whoMoved(scene),
    steady: await steadyNeighbours(scene),
    profiles,
    functions,
    candidates: rankByFunctions(incident.candidates, functions),
  };
}
