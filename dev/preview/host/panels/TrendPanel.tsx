import { FieldType, getDisplayProcessor, type DataFrame, type Field, type PanelProps } from '@grafana/data';
import { LegendDisplayMode } from '@grafana/schema';
import { TimeSeries, useTheme2 } from '@grafana/ui';
import React, { useMemo } from 'react';
import { NoData } from './NoData';

const LEGEND = { showLegend: true, displayMode: LegendDisplayMode.List, placement: 'bottom' as const, calcs: [] };

/** As in Grafana, it draws one frame, whose first number field is the x axis. */
const FIELDS = {
  x: (field: Field, frame: DataFrame) => field === frame.fields[0],
  y: (field: Field, frame: DataFrame) => field !== frame.fields[0] && field.type === FieldType.number,
};

export function TrendPanel(props: PanelProps) {
  const { data, width, height, timeRange, timeZone } = props;
  const theme = useTheme2();
  const frames = useMemo(() => {
    data.series.at(0)?.fields.forEach((field, index) => {
      field.state = { ...field.state, seriesIndex: Math.max(0, index - 1) };
      field.display = getDisplayProcessor({ field, theme });
    });
    return data.series;
  }, [data.series, theme]);
  if (frames.length !== 1 || frames[0].length === 0) {
    return <NoData {...props} />;
  }
  return (
    <TimeSeries
      {...{ frames, width, height, timeRange, timeZone }}
      legend={LEGEND}
      fields={FIELDS}
      structureRev={data.structureRev}
    />
  );
}
