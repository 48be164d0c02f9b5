// node scripts/run.mjs dev/demo/main.ts DIR [PULL_DIR]
import { writeDemo, writeDemoPull } from './writeDemo';

const [dir, pullDir] = process.argv.slice(2);
if (dir) {
  await writeDemo(dir);
  await (pullDir && writeDemoPull(pullDir));
  console.log(`Wrote synthetic results to ${dir}${pullDir ? `, and a pull request's to ${pullDir}` : ''}.`);
} else {
  console.error('Name the folder to write the demo results to.');
  process.exitCode = 2;
}
