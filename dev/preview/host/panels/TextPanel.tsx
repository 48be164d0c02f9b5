import { renderTextPanelMarkdown, type PanelProps } from '@grafana/data';
import React from 'react';

export function TextPanel({ options, replaceVariables }: PanelProps<{ content: string }>) {
  const html = renderTextPanelMarkdown(replaceVariables(options.content, {}, 'html'));
  return <div className="markdown-html" dangerouslySetInnerHTML={{ __html: html }} />;
}
