import { ConfigSection } from '@grafana/plugin-ui';
import React from 'react';
import * as z from 'zod';
import { text, textList } from '../../model/filter';
import { UserError } from '../../model/problems';
import type { Alias } from '../../model/settings';
import { aliasesFromProwConfig } from '../../perfdash/prowConfig';
import { TextField } from '../editor/fields';
import { ListSetting } from './listSetting';
import type { ConfigProps } from './setting';

const draftAlias = z.strictObject({ name: text.default(''), jobs: textList });

export function AliasSection(props: ConfigProps) {
  return (
    <ConfigSection title="Job aliases" description="Short names for jobs. An alias for several jobs spans a rename.">
      <ListSetting
        {...props}
        name="aliases"
        noun="alias"
        draftSchema={draftAlias}
        fields={({ name, jobs }, update) => (
          <>
            <TextField
              label="Alias"
              placeholder="aws-5000Nodes"
              value={name}
              onChange={(to) => update({ name: to.trim() })}
            />
            <TextField
              label="Jobs"
              width={60}
              placeholder="old-job-name, new-job-name"
              value={jobs.join(', ')}
              onChange={(to) => update({ jobs: to.split(',').flatMap((job) => job.trim() || []) })}
            />
          </>
        )}
        paste={{
          label: 'Prow config',
          description: 'Paste a job file to take the aliases from its perfDash tags.',
          action: 'Add its aliases',
          add: (aliases, config) => merged(aliases, aliasesFromProwConfig(config)),
        }}
      />
    </ConfigSection>
  );
}

function merged(known: Alias[], found: Alias[]): Alias[] {
  if (found.length === 0) {
    throw new UserError('No job in this config has a perfDashPrefix tag.');
  }
  const jobsByName = new Map<string, string[]>();
  for (const { name, jobs } of [...known, ...found]) {
    jobsByName.set(name, [...new Set([...(jobsByName.get(name) ?? []), ...jobs])]);
  }
  return [...jobsByName].map(([name, jobs]) => ({ name, jobs }));
}
