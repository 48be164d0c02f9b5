// node scripts/run.mjs dev/demo/main.ts DIR
import { writeDemo } from './writeDemo';

const [dir] = process.argv.slice(2);
if (dir) {
  await writeDemo(dir);
  console.log(`Wrote synthetic results to ${dir}.`);
} else {
  console.error('Name the folder to write the demo results to.');
  process.exitCode = 2;
}
