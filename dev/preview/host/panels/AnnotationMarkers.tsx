import { DataFrameView, textUtil, type AnnotationEvent, type DataFrame } from '@grafana/data';
import { Tooltip, useTheme2, type UPlotConfigBuilder } from '@grafana/ui';
import React, { useLayoutEffect, useState } from 'react';
import { createPortal } from 'react-dom';

interface Plot {
  over: HTMLElement;
  from: number;
  to: number;
}

/** A dashed line for each event, with a handle at its foot that tells what happened. */
export function AnnotationMarkers({ config, annotations }: { config: UPlotConfigBuilder; annotations: DataFrame[] }) {
  const theme = useTheme2();
  const [plot, setPlot] = useState<Plot>();
  useLayoutEffect(() => {
    config.addHook('draw', ({ over, scales: { x } }) => setPlot({ over, from: x.min ?? 0, to: x.max ?? 0 }));
  }, [config]);
  if (!plot) {
    return null;
  }
  const events = annotations.flatMap((frame) => new DataFrameView<AnnotationEvent>(frame).map((row) => ({ ...row })));
  const markers = events.map(({ time = 0, title, text, color = 'red' }, index) => {
    const share = (time - plot.from) / (plot.to - plot.from);
    const shade = theme.visualization.getColorByName(color);
    const place = { position: 'absolute', left: `${100 * share}%`, bottom: 0 } as const;
    const html = textUtil.sanitize([title, text].filter(Boolean).join('<br>'));
    return (
      share >= 0 &&
      share <= 1 && (
        <div key={index}>
          <div style={{ ...place, top: 0, borderLeft: `1px dashed ${shade}`, pointerEvents: 'none' }} />
          <Tooltip interactive content={<div dangerouslySetInnerHTML={{ __html: html }} />}>
            <div
              role="img"
              aria-label="Annotation"
              style={{ ...place, marginLeft: -6, border: '6px solid transparent', borderBottomColor: shade }}
            />
          </Tooltip>
        </div>
      )
    );
  });
  return createPortal(markers, plot.over);
}
