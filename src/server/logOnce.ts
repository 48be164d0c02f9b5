export type Log = (message: string) => void;

const MOST_LINES = 20;

/** Logs the problems of a repeated task: each when it appears, and not again while it lasts. */
export function logOnce(log: Log): (problems: string[]) => void {
  let known = new Set<string>();
  return (problems) => {
    const news = problems.filter((problem) => !known.has(problem));
    news.slice(0, MOST_LINES).forEach((problem) => log(problem));
    if (news.length > MOST_LINES) {
      log(`And ${news.length - MOST_LINES} more.`);
    }
    known = new Set(problems);
  };
}
