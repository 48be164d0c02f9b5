import type { Prometheus } from '../../src/descheduler/grid';
import type { Labels } from '../../src/model/labels';

type Point = [seconds: number, value: string];

export function httpPrometheus(url: string): Prometheus {
  async function ask<Result>(path: string, form: Record<string, string>): Promise<Array<Result & { metric: Labels }>> {
    const response = await fetch(`${url}/api/v1/${path}`, { method: 'POST', body: new URLSearchParams(form) });
    const { error, data } = await response.json();
    if (!response.ok) {
      throw new Error(`${error} in ${form.query}`);
    }
    return data.result;
  }
  const seconds = (ms: number) => String(ms / 1000);

  return {
    async instant(query, time) {
      const result = await ask<{ value: Point }>('query', { query, time: seconds(time) });
      return result.map(({ metric, value }) => ({ labels: metric, value: Number(value[1]) }));
    },
    async range(query, { start, end, stepMs }) {
      const form = { query, start: seconds(start), end: seconds(end), step: seconds(stepMs) };
      return (await ask<{ values: Point[] }>('query_range', form)).map(({ metric, values }) => ({
        labels: metric,
        times: values.map(([time]) => Math.round(time * 1000)),
        values: values.map(([, value]) => Number(value)),
      }));
    },
  };
}
