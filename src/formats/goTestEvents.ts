import { group } from 'd3-array';
import { field } from './fields';

/** The text that `go test -json` wraps, a package at a time; undefined when the lines are not its events. */
export function outputOfTestEvents(text: string): string | undefined {
  const events = text.split('\n').flatMap((line) => (line.includes('"Action"') ? eventOf(line) : []));
  if (events.length === 0) {
    return undefined;
  }
  const byPackage = group(events, (event) => field(event, 'Package'));
  return [...byPackage.values()].map((own) => own.map((event) => field(event, 'Output') ?? '').join('')).join('\n');
}

/** The compiler's messages are mixed in as plain text. */
function eventOf(line: string): unknown[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}
