import { useEffect, useState } from 'react';
import { messageOf } from '../../model/problems';
import { migrateQuery, type Query } from '../../model/query';
import type { Consult, Question } from '../kinds/queryKind';

interface Reply<Answer> {
  answer?: Answer;
  error?: string;
}

/**
 * The engine's reply about `query`, or undefined while there is none. A reply about an earlier query is never given.
 * `question` must be the same function on every render.
 */
export function useAnswer<Answer>(
  consult: Consult,
  question: Question<Answer>,
  query: Query | undefined
): Reply<Answer> | undefined {
  // As text, so that an equal query asks nothing again.
  const asked = query && JSON.stringify(query);
  const [latest, setLatest] = useState<Reply<Answer> & { asked: string }>();

  useEffect(() => {
    if (asked === undefined) {
      return;
    }
    const controller = new AbortController();
    const settle = (reply: Reply<Answer>) => controller.signal.aborted || setLatest({ ...reply, asked });
    consult(question, migrateQuery(JSON.parse(asked)), controller.signal).then(
      (answer) => settle({ answer }),
      (error) => settle({ error: messageOf(error) })
    );
    return () => controller.abort();
  }, [consult, question, asked]);

  return latest?.asked === asked ? latest : undefined;
}
