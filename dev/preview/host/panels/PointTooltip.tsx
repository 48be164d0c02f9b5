import {
  dateTimeFormat,
  FieldType,
  formattedValueToString,
  getFieldDisplayName,
  type AbsoluteTimeRange,
  type DataFrame,
} from '@grafana/data';
import {
  getFieldDisplayLinks,
  TooltipPlugin2,
  VizTooltipContent,
  VizTooltipFooter,
  VizTooltipHeader,
  VizTooltipWrapper,
  type UPlotConfigBuilder,
} from '@grafana/ui';
import React from 'react';

interface Props {
  config: UPlotConfigBuilder;
  /** The frames joined on time, as the plot holds them. */
  aligned: DataFrame;
  frames: DataFrame[];
  onZoom(range: AbsoluteTimeRange): void;
}

const NEAREST_SERIES = 0;

/** Shows the point under the cursor and, as in Grafana, no text field of its row. A click pins it and shows its links. */
export function PointTooltip({ config, aligned, frames, onZoom }: Props) {
  function render(series: number, index: number, isPinned: boolean) {
    const time = aligned.fields[0].values[index];
    const { frameIndex = 0, fieldIndex = 0 } = aligned.fields[series].state?.origin ?? {};
    const frame = frames[frameIndex];
    const field = frame.fields[fieldIndex];
    const row = frame.fields.find(({ type }) => type === FieldType.time)?.values.indexOf(time) ?? -1;
    const value = formattedValueToString(field.display?.(field.values[row]) ?? { text: '' });
    const items = [{ label: getFieldDisplayName(field, frame, frames), value }];
    return (
      row >= 0 && (
        <VizTooltipWrapper>
          <VizTooltipHeader item={{ label: '', value: dateTimeFormat(time) }} isPinned={isPinned} />
          <VizTooltipContent items={items} isPinned={isPinned} />
          {isPinned && <VizTooltipFooter dataLinks={getFieldDisplayLinks(field, row)} />}
        </VizTooltipWrapper>
      )
    );
  }
  return (
    <TooltipPlugin2
      config={config}
      hoverMode={NEAREST_SERIES}
      queryZoom={onZoom}
      render={(_plot, indexes, series, isPinned) => series && render(series, indexes[series] ?? 0, isPinned)}
    />
  );
}
