// node scripts/run.mjs dev/demo/main.ts DIR [PULL_DIR [REPOSITORY_DIR]]
import { writeDemoRepository } from './demoHistory';
import { writeDemo, writeDemoPull } from './writeDemo';

const [dir, pullDir, repositoryDir] = process.argv.slice(2);
if (dir) {
  await writeDemo(dir);
  await (pullDir && writeDemoPull(pullDir));
  await (repositoryDir && writeDemoRepository(repositoryDir));
  const more = [
    pullDir && `, and a pull request's to ${pullDir}`,
    repositoryDir && `. Their commits are in ${repositoryDir}`,
  ];
  console.log(`Wrote synthetic results to ${dir}${more.filter(Boolean).join('')}.`);
} else {
  console.error('Name the folder to write the demo results to.');
  process.exitCode = 2;
}
