import { config } from '@grafana/runtime';

/** The colour that a panel would give its line at this position, for lines that must share one. */
export function lineColour(position: number): string {
  const { palette } = config.theme2.visualization;
  return palette[position % palette.length];
}
