import { MIN_RUNS, runToRunNoise } from '../shifts/signal';
import { directionOf, type Life } from './life';

/** Values that the noise is measured on, before a change and before its confirmation. */
const NOISE_WINDOW = 36;
/** The log-likelihood ratio that makes one run count in full. Higher makes a faint change slower to recover. */
const FULL_EVIDENCE = 3;
/** After this many runs a level has stood, and it takes more than a good spell to end it. */
const STANDING = { after: 20, runsToEnd: 6 };
/** For so long after a recovery, the detector may take it for a spell of outliers, and see no relapse. */
const RELAPSE_RUNS = 12;

/** Follows one change with a cumulative sum of the evidence that its series is back, or has then left again. */
export class RecoveryWatch {
  private readonly noise: number;
  private evidence = 0;
  private since = 0;
  private next: number;

  constructor(
    readonly life: Life,
    private readonly values: number[],
    private readonly minSize: number
  ) {
    const noiseUpTo = (end: number) => runToRunNoise(values, end - NOISE_WINDOW, end);
    this.noise = Math.max(noiseUpTo(life.first), noiseUpTo(life.confirmed));
    this.next = life.latest + 1;
  }

  /** How far past the old level a value may be, and still count as that level. */
  get tolerance(): number {
    const { before, after } = this.life;
    const size = Math.abs(after - before);
    return Math.min(size / 2, Math.max(3 * this.noise, size / 5, this.minSize * Math.abs(before)));
  }

  /** Marks the recovery on the life. Gives the first run of a relapse, once that is certain. */
  advanceTo(now: number): number | undefined {
    const { life, values } = this;
    for (; this.next <= Math.min(now, (life.recovery?.confirmed ?? now) + RELAPSE_RUNS); this.next++) {
      const size = Math.abs(life.after - life.before);
      const past = (values[this.next] - life.before) * directionOf(life);
      const margin = life.recovery ? past - size / 2 : this.tolerance - past;
      this.since = this.evidence === 0 ? this.next : this.since;
      const weight = (margin * size) / this.noise ** 2 / FULL_EVIDENCE || 0;
      this.evidence = Math.max(0, this.evidence + Math.max(-1, Math.min(1, weight)));
      const hasStood = !life.recovery && this.since - life.first >= STANDING.after;
      if (this.evidence >= (hasStood ? STANDING.runsToEnd : MIN_RUNS)) {
        this.evidence = 0;
        if (life.recovery) {
          this.next = Infinity;
          return this.since;
        }
        life.recovery = { first: this.since, confirmed: Math.max(this.next, life.confirmed) };
      }
    }
    return undefined;
  }
}
