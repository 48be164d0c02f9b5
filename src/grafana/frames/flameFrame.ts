/** The "nested set" that Grafana's flame graph panel takes: a row for each call, followed by those that it makes. */
import { FieldType, type DataFrame, type Field } from '@grafana/data';
import { flameRows } from '../../model/flameGraph';
import type { Cost, Profile } from '../../model/profile';
import { grafanaUnit } from '../../model/units';

/** With a base, the panel draws the difference. It takes the base as `value`, and the other side as `valueRight`. */
export function flameFrame(name: string, profile: Profile, base?: Profile): DataFrame {
  const rows = flameRows(base ? [base, profile] : [profile]);
  const cost = (field: string, side: number, key: keyof Cost): Field => ({
    name: field,
    type: FieldType.number,
    config: { unit: grafanaUnit(profile.unit) },
    values: rows.map(({ costs }) => costs[side][key]),
  });
  return {
    name,
    length: rows.length,
    fields: [
      { name: 'level', type: FieldType.number, config: {}, values: rows.map(({ level }) => level) },
      cost('value', 0, 'total'),
      cost('self', 0, 'self'),
      { name: 'label', type: FieldType.string, config: {}, values: rows.map((row) => row.name) },
      ...(base ? [cost('valueRight', 1, 'total'), cost('selfRight', 1, 'self')] : []),
    ],
    meta: { preferredVisualisationType: 'flamegraph' },
  };
}
