import { Stack } from '@grafana/ui';
import React from 'react';
import { EditorBoundary } from '../editor/editorBoundary';
import { AliasSection } from './aliasSection';
import { AnalysisSection } from './analysisSection';
import type { ConfigProps } from './configProps';
import { LinkSection } from './linkSection';
import { NamingSection } from './namingSection';
import { SourceSection } from './sourceSection';

const SECTIONS = [SourceSection, AliasSection, NamingSection, AnalysisSection, LinkSection];

export function ConfigEditor(props: ConfigProps) {
  return (
    <Stack direction="column" gap={4} maxWidth={100}>
      {SECTIONS.map((Section, index) => (
        <EditorBoundary key={index} watch={props.options}>
          <Section {...props} />
        </EditorBoundary>
      ))}
    </Stack>
  );
}
