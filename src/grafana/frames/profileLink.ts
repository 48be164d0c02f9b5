import { labelValue } from '../../model/labels';
import { isProfile } from '../../model/profile';
import type { SeriesRef } from '../../model/series';
import type { Point } from '../../series/points';
import type { RowLink } from './tableFrame';

/** From a point to its run's profile: the series' own, or that of its component, or else the first. */
export function profileLink({ job, metric, labels }: SeriesRef, uid: string): RowLink<Point> {
  const component = labelValue(labels, 'component');
  function url({ run }: Point): string | undefined {
    const all = run.metrics.filter(isProfile);
    const profile = isProfile(metric) ? metric : (all.find((name) => name.startsWith(component)) ?? all.at(0));
    const variables = Object.entries({ datasource: uid, job, profile, run: run.id });
    // The dashboard lists the profiles of the runs in its range.
    const range = `&from=${run.start - 1}&to=${(run.end ?? run.start) + 1}`;
    return (
      profile && variables.map(([name, value = '']) => `var-${name}=${encodeURIComponent(value)}`).join('&') + range
    );
  }
  return { title: "Open this run's profile", field: 'profileLink', prefix: '/d/perftrends-profile?', url };
}
