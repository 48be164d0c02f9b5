import type { PanelProps } from '@grafana/data';
import { checkFields, FlameGraph } from '@grafana/flamegraph';
import { useTheme2 } from '@grafana/ui';
import React from 'react';
import { NoData } from './NoData';

export function FlameGraphPanel(props: PanelProps) {
  const theme = useTheme2();
  const [frame] = props.data.series;
  if (!frame || checkFields(frame)) {
    return <NoData {...props} />;
  }
  return (
    <div style={{ height: props.height, overflow: 'auto' }}>
      <FlameGraph data={frame} getTheme={() => theme} showAnalyzeWithAssistant={false} />
    </div>
  );
}
