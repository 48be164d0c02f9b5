import fc from 'fast-check';
import { exportedLabels } from '../../src/alerting/exportedLabels';
import { normalLabels, type Labels } from '../../src/model/labels';

const exported = (labels: Labels) => exportedLabels({ job: 'aws', metric: 'Load', stat: 'p99', unit: 'ms', labels });

test("a series' labels and id are those of every earlier release", () => {
  expect(exported({ Metric: 'a', PodName: 'b', job: 'c', 'k8s.io/zone': 'd', node_group: 'e' })).toEqual({
    perf_job: 'aws',
    metric: 'Load',
    stat: 'p99',
    unit: 'ms',
    Metric: 'a',
    Pod_Name: 'b',
    label_job: 'c',
    k8s_io_zone: 'd',
    node_group: 'e',
    series_id: '043826f625b6a90f',
  });
});

test("any labels get valid names that collide neither with each other nor with Prometheus' own", () => {
  const awkward = [
    'job',
    'label_job',
    'instance',
    'metric',
    'a-b',
    'a.b',
    'a_b',
    'a_b_2',
    '__name__',
    '__proto__',
    '9',
  ];
  const names = fc.uniqueArray(fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: 'grapheme' })));
  fc.assert(
    fc.property(names, (given) => {
      const labels = exported(normalLabels(given.map((name, position) => [name, `value ${position}`])));
      expect(Object.keys(labels).length).toBe(given.length + 5);
      expect(labels.metric).toBe('Load');
      Object.keys(labels).forEach((name) => expect(name).toMatch(/^(?!job$|instance$)[A-Za-z]\w*$/));
    }),
    { seed: 1 }
  );
});
