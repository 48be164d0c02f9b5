import { getFieldDisplayValues, type PanelProps, type ReduceDataOptions } from '@grafana/data';
import { BigValue, BigValueColorMode, BigValueGraphMode, BigValueTextMode, Stack, useTheme2 } from '@grafana/ui';
import React, { type ComponentProps } from 'react';
import { NoData } from './NoData';

type Options = Partial<Pick<ComponentProps<typeof BigValue>, 'colorMode' | 'textMode' | 'justifyMode' | 'text'>> & {
  reduceOptions?: ReduceDataOptions;
  wideLayout?: boolean;
};

export function StatPanel(props: PanelProps<Options>) {
  const { data, options, fieldConfig, replaceVariables, width, height } = props;
  const {
    reduceOptions = { calcs: ['lastNotNull'] },
    textMode = BigValueTextMode.Auto,
    wideLayout,
    ...style
  } = options;
  const theme = useTheme2();
  if (data.series.length === 0) {
    return <NoData {...props} />;
  }
  const values = getFieldDisplayValues({ data: data.series, reduceOptions, fieldConfig, replaceVariables, theme });
  const isAlone = values.length === 1 && textMode === BigValueTextMode.Auto;
  return (
    <Stack gap={0}>
      {values.map(({ display }, index) => (
        <BigValue
          key={index}
          colorMode={BigValueColorMode.Value}
          {...style}
          textMode={isAlone ? BigValueTextMode.Value : textMode}
          graphMode={BigValueGraphMode.None}
          disableWideLayout={wideLayout === false}
          value={display}
          width={width / values.length}
          height={height}
          theme={theme}
        />
      ))}
    </Stack>
  );
}
