import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import React, { type ReactNode } from 'react';

/** Fields side by side, which wrap in a narrow pane. */
export function Row({ children }: { children: ReactNode }) {
  return <div className={useStyles2(rowStyle)}>{children}</div>;
}

function rowStyle(theme: GrafanaTheme2): string {
  return css({ display: 'flex', flexWrap: 'wrap', alignItems: 'flex-start', gap: theme.spacing(1) });
}

/** Holds a button level with the inputs beside it, which have a label above them. */
export function RowAction({ children }: { children: ReactNode }) {
  return <div className={useStyles2(actionStyle)}>{children}</div>;
}

function actionStyle(theme: GrafanaTheme2): string {
  return css({
    display: 'flex',
    flexWrap: 'wrap',
    alignItems: 'center',
    gap: theme.spacing(1),
    minHeight: theme.spacing(theme.components.height.md),
    marginTop: theme.spacing(2.375),
  });
}
