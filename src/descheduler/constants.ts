import type { WhatIf } from '../model/deschedulerOptions';
import { UserError } from '../model/problems';
import { parseDuration } from '../model/units';

/** What a what-if may change. Only these numbers reach PromQL, never the text that they were read from. */
export interface Constants {
  quantile: number;
  windowSeconds: number;
  /** The share of its priority that a node loses for each recent eviction. */
  penalty: number;
  cooldownSeconds: number;
}

export const TODAY: Constants = { quantile: 0.66, windowSeconds: 300, penalty: 0.1, cooldownSeconds: 600 };

/** How often the operator's rules are evaluated. */
export const RULE_INTERVAL_MS = 30_000;

/** Undefined when no what-if is asked for. */
export function readWhatIf(whatIf: WhatIf): Constants | undefined {
  if (Object.values(whatIf).every((text) => text.trim() === '')) {
    return undefined;
  }
  return {
    quantile: readFraction(whatIf.quantile.trim(), 'quantile') ?? TODAY.quantile,
    windowSeconds: readSeconds(whatIf.window.trim(), 'window') ?? TODAY.windowSeconds,
    penalty: readFraction(whatIf.penalty.trim(), 'penalty') ?? TODAY.penalty,
    cooldownSeconds: readSeconds(whatIf.cooldown.trim(), 'cooldown window') ?? TODAY.cooldownSeconds,
  };
}

function readFraction(text: string, name: string): number | undefined {
  if (text === '') {
    return undefined;
  }
  const [, percentile, digits, percent] = /^(p?)(\d+(?:\.\d+)?|\.\d+) ?(%?)$/i.exec(text) ?? [];
  const fraction = Number(percentile || percent ? `${digits}e-2` : digits);
  if (!(fraction <= 1)) {
    throw new UserError(`The what-if ${name} must lie between 0 and 1, written like 0.8 or 80%; "${text}" does not.`);
  }
  return fraction;
}

function readSeconds(text: string, name: string): number | undefined {
  if (text === '') {
    return undefined;
  }
  const total = Math.round(parseDuration(text) ?? 0);
  if (total < 60 || total > 24 * 3600) {
    throw new UserError(`The what-if ${name} must last from 1m to 24h, written like 15m or 1h30m; "${text}" does not.`);
  }
  return total;
}

export function formatDuration(seconds: number): string {
  return seconds % 60 === 0 ? `${seconds / 60}m` : `${seconds}s`;
}
