/** How many checks ended in each accepted way, and what went wrong in the others. */
export class Tally {
  readonly outcomes = new Map<string, number>();
  readonly failures: string[] = [];

  count(outcome: string): void {
    this.outcomes.set(outcome, (this.outcomes.get(outcome) ?? 0) + 1);
  }
}
