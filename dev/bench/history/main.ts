// npm run bench:history -- FOLDER [WORD]
// Scores real histories as they are, and then with each rule switched off in turn, or each whose name has WORD.
import { CHECK_TUNING, TUNING } from '../../../src/analysis/tuning';
import { CHECK_RULES } from './checkRules';
import { readHistories } from './histories';
import { labelHistory } from './labels';
import { plantSteps, scorePlanted, scoreSynthetic, scoreYoung } from './planted';
import { ALERT_RULES } from './rules';
import { scoreAlerts } from './scoreAlerts';
import { scoreChecks } from './scoreChecks';

type Score = Record<string, number>;

const [folder, word = ''] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: npm run bench:history -- FOLDER [WORD]');
  process.exit(2);
}

const rounded = (value: number) => Number(value.toFixed(1));

const textOf = (score: Score) =>
  Object.entries(score)
    .map(([key, value]) => `${rounded(value)} ${key}`)
    .join('; ');

function total(scores: Score[]): Score {
  return Object.fromEntries(
    Object.keys(scores[0]).map((key) => [key, scores.reduce((sum, each) => sum + each[key], 0)])
  );
}

/** Prints the score under all rules, and for each rule how the score differs without it. */
function printEffects<Numbers extends object>(
  tuning: Numbers,
  rules: Array<{ name: string; off: Partial<Numbers> }>,
  score: () => Score
): void {
  const usual = { ...tuning };
  const whole = score();
  console.log(`With all rules: ${textOf(whole)}`);
  for (const { name, off } of rules.filter((rule) => rule.name.includes(word))) {
    Object.assign(tuning, off);
    const effects = Object.entries(score()).flatMap(([key, value]) => {
      const effect = rounded(value - whole[key]);
      return effect === 0 ? [] : `${effect > 0 ? '+' : ''}${effect} ${key}`;
    });
    Object.assign(tuning, usual);
    console.log(`| ${name} | ${effects.join(', ') || 'nothing'} |`);
  }
}

const histories = readHistories(folder).map((history) => ({ history, labels: labelHistory(history) }));
const planted = histories.flatMap(({ history }) => plantSteps(history));
for (const { history, labels } of histories) {
  const labelled = { steps: labels.steps.length, events: labels.events.filter(({ hasStep }) => hasStep).length };
  console.log(`${history.name}: ${textOf({ ...labelled, ...scoreAlerts(history, labels) })}`);
}
console.log(`${planted.length} steps were planted.`);
printEffects(TUNING, ALERT_RULES, () => ({
  ...total(histories.map(({ history, labels }) => scoreAlerts(history, labels))),
  ...scorePlanted(planted),
  ...scoreYoung(planted),
  ...scoreSynthetic(),
}));
printEffects(CHECK_TUNING, CHECK_RULES, () => scoreChecks(histories.map(({ history }) => history)));
