import { render, screen } from '@testing-library/react';
import React, { useState } from 'react';
import { choose, fillIn } from '../../../test/jest/editing';
import { provideVariables } from '../../../test/jest/grafanaServices';
import { migrateQuery } from '../../model/query';
import type { Consult } from '../kinds/queryKind';
import { DeschedulerEditor } from './deschedulerEditor';

const neverAnswers: Consult = () => new Promise(() => {});

function edit(prometheusUid = 'metrics') {
  provideVariables();
  const saved = jest.fn();
  function Host() {
    const [query, setQuery] = useState(migrateQuery({ kind: 'descheduler' }));
    const onChange = (patch: object) => [saved({ ...query, ...patch }), setQuery({ ...query, ...patch })];
    return <DeschedulerEditor query={query} onChange={onChange} consult={neverAnswers} options={{ prometheusUid }} />;
  }
  render(<Host />);
  return () => saved.mock.lastCall[0].descheduler;
}

test('a what-if is typed in, and the editor says that evictions are replayed', async () => {
  const options = edit();
  await choose('By', 'Node group');
  await fillIn('What-if penalty', '25%');
  expect(options()).toMatchObject({ by: 'nodeGroup', whatIf: { penalty: '25%', quantile: '' } });
  expect(screen.getByText(/replayed, not re-simulated/)).toBeVisible();
});

test('the per-run view asks for a job, and no longer for thresholds', async () => {
  edit();
  await choose('View', 'Per run');
  expect(screen.getByRole('combobox', { name: 'Job' })).toBeVisible();
  expect(screen.queryByRole('combobox', { name: 'Thresholds' })).toBeNull();
});

test('without a Prometheus, the editor says so', () => {
  edit('');
  expect(screen.getByText(/No Prometheus is configured/)).toBeVisible();
});
