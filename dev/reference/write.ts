// npm run generate:reference [-- FILE]
import { writeFileSync } from 'node:fs';
import { REFERENCE_PAGE, referencePage } from './reference';

writeFileSync(process.argv[2] ?? REFERENCE_PAGE, await referencePage());
