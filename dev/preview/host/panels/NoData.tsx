import { LoadingState, type PanelProps } from '@grafana/data';
import { Box, Text } from '@grafana/ui';
import React from 'react';

export function NoData({ data, fieldConfig }: Pick<PanelProps, 'data' | 'fieldConfig'>) {
  const notices = data.series.flatMap((frame) => frame.meta?.notices ?? []);
  const reason = data.errors?.[0].message ?? fieldConfig.defaults.noValue ?? notices[0]?.text ?? 'No data';
  return (
    <Box display="flex" alignItems="center" justifyContent="center" height="100%">
      <Text color={data.errors ? 'error' : 'secondary'} textAlignment="center">
        {data.state === LoadingState.Loading ? 'Loading…' : reason}
      </Text>
    </Box>
  );
}
