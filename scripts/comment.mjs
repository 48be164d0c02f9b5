// The GitHub Action's step that keeps one comment on a pull request for each job.
import { existsSync, readFileSync } from 'node:fs';

const { GITHUB_API_URL, GITHUB_REPOSITORY, GH_TOKEN, PULL, JOB, REPORT } = process.env;

/** GitHub refuses a comment of more than 65,536 characters. */
const LONGEST = 65_000;
const PAGE_SIZE = 100;

const mark = `<!-- perftrends ${Buffer.from(JOB).toString('hex')} -->`;

async function api(method, path, body) {
  const response = await fetch(`${GITHUB_API_URL}/repos/${GITHUB_REPOSITORY}/issues/${path}`, {
    method,
    headers: { authorization: `Bearer ${GH_TOKEN}`, accept: 'application/vnd.github+json' },
    body: body && JSON.stringify({ body }),
  });
  if (!response.ok) {
    throw new Error(`GitHub answered ${response.status}`);
  }
  return response.json();
}

async function ownComment() {
  for (let page = 1; ; page++) {
    const comments = await api('GET', `${PULL}/comments?per_page=${PAGE_SIZE}&page=${page}`);
    const own = comments.find(({ body }) => body?.startsWith(mark));
    if (own || comments.length < PAGE_SIZE) {
      return own;
    }
  }
}

// An earlier push's pass must not stay up when this one could not be checked.
const report = existsSync(REPORT) ? readFileSync(REPORT, 'utf8') : 'The benchmarks could not be checked. See the log.';
const body = `${mark}\n${report.length > LONGEST ? `${report.slice(0, LONGEST)}\n\nThe run's summary has the rest.` : report}`;
try {
  const own = await ownComment();
  await (own ? api('PATCH', `comments/${own.id}`, body) : api('POST', `${PULL}/comments`, body));
} catch (error) {
  // The verdict is the check's, and a fork's pull request never has a token that may write.
  console.log(`::warning::No comment was posted (${error.message}). It needs "pull-requests: write".`);
}
