/** Text from results must not move the cursor, set the title or reorder a line. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (control) => (/\s/.test(control) ? ' ' : '\ufffd'));
}
