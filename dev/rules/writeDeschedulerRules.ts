import { writeFileSync } from 'node:fs';
import { deschedulerRules, RULES_PATH } from './deschedulerRules';

writeFileSync(RULES_PATH, deschedulerRules());
