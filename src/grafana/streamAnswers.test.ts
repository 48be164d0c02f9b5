import { LoadingState, toDataFrame, type DataFrame, type DataQueryResponse } from '@grafana/data';
import { lastValueFrom } from 'rxjs';
import { streamAnswers, type QueryMonitor } from './streamAnswers';

const frameOf = (...values: number[]) => toDataFrame({ fields: [{ name: 'value', values }] });

function startSlowQuery() {
  jest.useFakeTimers();
  const responses: DataQueryResponse[] = [];
  const answer = jest.fn(
    (_target: unknown, _watch: QueryMonitor) =>
      new Promise<DataFrame[]>((resolve) => setTimeout(resolve, 5000, [frameOf(1, 2)]))
  );
  const subscription = streamAnswers([{ refId: 'A' }], answer).subscribe((response) => responses.push(response));
  return { responses, subscription, monitor: answer.mock.calls[0][1] };
}

afterEach(() => jest.useRealTimers());

test('one failing query leaves its neighbours alone', async () => {
  const response = await lastValueFrom(
    streamAnswers([{ refId: 'A' }, { refId: 'B' }], async ({ refId }) =>
      refId === 'A' ? Promise.reject(new Error('No such job.')) : [frameOf(1)]
    )
  );
  expect(response).toMatchObject({
    errors: [{ refId: 'A', message: 'No such job.' }],
    data: [{ refId: 'B', length: 1 }],
  });
});

test('a slow query shows what it has with its progress, and ends without the progress', async () => {
  const { responses, monitor } = startSlowQuery();
  monitor.show([frameOf(1)]);
  monitor.tell('Read 1 of 2 runs.');
  await jest.advanceTimersByTimeAsync(6000);
  expect(responses.map(({ state, data }) => [state, data[0].length, data[0].meta?.notices[0].text])).toEqual([
    [LoadingState.Streaming, 1, 'Read 1 of 2 runs.'],
    [LoadingState.Done, 2, undefined],
  ]);
  expect(responses.map(({ key }) => key)).toEqual(['answers', 'answers']);
});

test('a superseded query is cancelled', () => {
  const { subscription, monitor } = startSlowQuery();
  expect(monitor.signal.aborted).toBe(false);
  subscription.unsubscribe();
  expect(monitor.signal.aborted).toBe(true);
});
