import { FieldType, getDisplayProcessor, type DataFrame, type GrafanaTheme2, type PanelProps } from '@grafana/data';
import { LegendDisplayMode, type VizLegendOptions } from '@grafana/schema';
import { TimeSeries, useTheme2 } from '@grafana/ui';
import React, { useMemo } from 'react';
import { AnnotationMarkers } from './AnnotationMarkers';
import { NoData } from './NoData';
import { PointTooltip } from './PointTooltip';

const LEGEND: VizLegendOptions = {
  showLegend: true,
  displayMode: LegendDisplayMode.List,
  placement: 'bottom',
  calcs: [],
};

export function TimeSeriesPanel(props: PanelProps<{ legend?: VizLegendOptions }>) {
  const { data, options, width, height, timeRange, timeZone, onChangeTimeRange } = props;
  const theme = useTheme2();
  const frames = useMemo(() => graphable(data.series, theme), [data.series, theme]);
  const legend = useMemo(() => ({ ...LEGEND, ...options.legend }), [options.legend]);
  if (frames.length === 0) {
    return <NoData {...props} />;
  }
  return (
    <TimeSeries {...{ frames, legend, width, height, timeRange, timeZone }} structureRev={data.structureRev}>
      {(config, aligned) => (
        <>
          <PointTooltip config={config} aligned={aligned} frames={frames} onZoom={onChangeTimeRange} />
          <AnnotationMarkers config={config} annotations={data.annotations ?? []} />
        </>
      )}
    </TimeSeries>
  );
}

/** The frames that can be drawn, with the palette's colours dealt to their numeric fields alone. */
function graphable(frames: DataFrame[], theme: GrafanaTheme2): DataFrame[] {
  const has = (frame: DataFrame, type: FieldType) => frame.fields.some((field) => field.type === type);
  const drawn = frames.filter(
    (frame) => frame.length > 0 && has(frame, FieldType.time) && has(frame, FieldType.number)
  );
  drawn
    .flatMap((frame) => frame.fields.filter((field) => field.type === FieldType.number))
    .forEach((field, seriesIndex) => {
      field.state = { ...field.state, seriesIndex };
      field.display = getDisplayProcessor({ field, theme });
    });
  return drawn;
}
