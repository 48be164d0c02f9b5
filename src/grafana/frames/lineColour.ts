import { createTheme } from '@grafana/data';

// The palette is the same in the light theme and the dark one.
const { palette } = createTheme().visualization;

/** The colour that a panel would give its line at this position, for lines that must share one. */
export function lineColour(position: number): string {
  return palette[position % palette.length];
}
