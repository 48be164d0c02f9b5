/** Which functions a patch changes. Above each hunk, git repeats the last line before it that starts with a letter. */

const GO_METHOD = /^func \(\w* ?\*?(\w+)[^)]*\) (\w+)/;
/** In most languages the first word before a parenthesis, or before a list of type parameters. */
const DECLARATION = /^(?=[A-Za-z_])[^(=]*?\b(\w+)(?:\[[^\]]*\]|<[^>]*>)?\(/;
/** A longer line is generated, and slow to search. */
const LONGEST_LINE = 300;

/** By path, as `Name` or `Type.Name`. The patch has no lines of context. */
export function touchedFunctions(patch: string): Map<string, string[]> {
  const files = patch.split(/^diff --git .*\n/m).map((ofFile) => {
    const [head, ...hunks] = ofFile.split(/^@@ [^@]* @@ ?/m);
    const path = /^\+\+\+ b\/(.*?)\t?$/m.exec(head)?.[1] ?? /^--- a\/(.*?)\t?$/m.exec(head)?.[1] ?? '';
    return [path, [...new Set(hunks.flatMap(functionsOfHunk))]] as [string, string[]];
  });
  return new Map(files);
}

function functionsOfHunk(hunk: string): string[] {
  const [above, ...changed] = hunk.split('\n');
  const lines = changed.map((line) => line.slice(1)).filter((line) => line.trim() !== '');
  // What begins at the margin lies after the function above it.
  const isInside = /^[\s})]/.test(lines[0] ?? '');
  return [...(isInside ? [above] : []), ...lines].flatMap((whole) => {
    const line = whole.slice(0, LONGEST_LINE);
    return GO_METHOD.exec(line)?.slice(1).join('.') ?? DECLARATION.exec(line)?.[1] ?? [];
  });
}
