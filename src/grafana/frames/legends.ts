import { labelValue, type Labels } from '../../model/labels';
import type { SeriesRef } from '../../model/series';

const OWN = ['job', 'metric', 'stat', 'unit'];

/** A series' whole identity. A producer's label that has one of our names is renamed, as in Prometheus. */
export function fieldLabels({ job, metric, labels, stat, unit }: SeriesRef): Labels {
  const theirs = Object.entries(labels).map(([name, value]) => [OWN.includes(name) ? `exported_${name}` : name, value]);
  return { job, metric, ...Object.fromEntries(theirs), stat, ...(unit && { unit }) };
}

/**
 * A distinct name for each label set: the template filled in, or else the values that tell it from the others.
 * `always` names labels to show even where these series agree on them.
 */
export function legends(all: Labels[], template: string, always: string[] = []): string[] {
  const names = template.trim() === '' ? shortNames(all, always) : all.map((labels) => fillIn(template, labels));
  // Grafana joins a band to its series, and hides a series, by name.
  const seen = new Map<string, number>();
  return names.map((name) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}

function fillIn(template: string, labels: Labels): string {
  const filled = template.replace(/\{\{([^{}]*)\}\}/g, (_, name: string) => labelValue(labels, name.trim()));
  return filled.trim() || labels.metric;
}

function shortNames(all: Labels[], always: string[]): string[] {
  const theirs = [...new Set(all.flatMap(Object.keys))].filter((name) => !OWN.includes(name)).sort();
  const differs = (name: string) => all.some((labels) => labelValue(labels, name) !== labelValue(all[0], name));
  const shown = ['job', 'metric', ...theirs, 'stat'].filter((name) => always.includes(name) || differs(name));
  const nameBy = (chosen: string[]) =>
    all.map((labels) => valuesOf(labels, chosen) || valuesOf(labels, theirs) || `${labels.metric} ${labels.stat}`);
  // The job alone would not say what a lone line is.
  const names = nameBy(all.length === 1 && shown.join() === 'job' ? ['job', ...theirs] : shown);
  return new Set(names).size === names.length ? names : nameBy([...shown, 'unit']);
}

/** Each value once, since a container is often named after its component. */
function valuesOf(labels: Labels, names: string[]): string {
  return [...new Set(names.map((name) => labelValue(labels, name)))].filter(Boolean).join(' · ');
}
