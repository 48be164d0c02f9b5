import type { PanelProps } from '@grafana/data';
import type { TableCellHeight } from '@grafana/schema';
import type { TableSortByFieldState } from '@grafana/ui';
import { TableNG } from '@grafana/ui/unstable';
import React from 'react';
import { NoData } from './NoData';

interface Options {
  cellHeight?: TableCellHeight;
  showHeader?: boolean;
  sortBy?: TableSortByFieldState[];
}

export function TablePanel(props: PanelProps<Options>) {
  const { data, width, height, options } = props;
  const [frame] = data.series;
  if (!frame?.length) {
    return <NoData {...props} />;
  }
  return (
    <TableNG
      {...options}
      noHeader={options.showHeader === false}
      data={frame}
      width={width}
      height={height}
      structureRev={data.structureRev}
    />
  );
}
