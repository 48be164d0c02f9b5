/** The names in `a, b c`. */
export function splitList(text: string): string[] {
  return text.split(/[\s,]+/).filter((name) => name !== '');
}
