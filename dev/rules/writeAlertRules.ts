import { writeFileSync } from 'node:fs';
import { alertRules } from './alertRules';

Object.entries(alertRules()).forEach(([path, text]) => writeFileSync(path, text));
