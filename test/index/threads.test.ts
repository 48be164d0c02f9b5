import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { builds, latency, wobble } from '../../dev/support/builds';
import { perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { startTestServer } from '../../dev/support/testServer';
import { startWebServer } from '../../dev/support/webServer';
import { filesIn } from './indexes';

test('a long pass indexes two jobs at once, and gives the answers of one thread', async () => {
  const jobs = [...'abcdefghijklmn'].map((job) =>
    builds(job < 'e' ? 20 : 1, (day) => ({ job, artifacts: latency((day < 14 ? 100 : 150) * wobble(day)) }))
  );
  const tree = tempDir(Object.assign({}, ...jobs));
  const [plain, asked] = [await startWebServer({ root: tree }), new EventEmitter()];
  // The first job makes the pass look long, and the second cannot end until another thread has begun the third.
  const slow = await startTestServer(async ({ pathname }) => {
    const [, job] = /^\/(\w)\/\d+\/started.json/.exec(pathname) ?? [];
    asked.emit(job ?? 'other');
    await (job === 'a' ? sleep(1_600) : job === 'b' && third);
    const response = await fetch(plain.url + pathname);
    const headers = { 'content-type': response.headers.get('content-type') };
    return { status: response.status, headers, body: await response.text() };
  });
  const third = once(asked, 'c');

  const [alone, shared] = [tempDir(), tempDir()];
  const expected = await perftrendsJson('index', tree, alone, '--threads', '1');
  expect(await perftrendsJson('index', slow.url, shared, '--threads', '2')).toEqual(expected);
  await Promise.all([slow.close(), plain.close()]);
  expect(filesIn(shared, '/summaries/')).toHaveLength(jobs.length);
  const { incidents } = await perftrendsJson('incidents', shared);
  expect(incidents).toMatchObject([{ jobs: [...'abcd'] }]);
  expect(incidents).toEqual((await perftrendsJson('incidents', alone)).incidents);
});
