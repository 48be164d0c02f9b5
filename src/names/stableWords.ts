/** A canonical name without its `*` and the separators that those leave dangling: `ci-*-worker-*` is `ci-worker`. */
export function stableWords(canonical: string): string {
  return canonical.replace(/[-._*]+/g, (gap: string, at: number) => {
    if (at === 0 || at + gap.length === canonical.length) {
      return '';
    }
    return gap.includes('*') ? (gap.endsWith('.') ? '.' : '-') : gap;
  });
}
