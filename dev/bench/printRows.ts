export interface Row {
  name: string;
  value: number;
  wanted?: 'at least' | 'at most';
  must?: number;
  goal?: number;
}

function against(limit: number | undefined, { value, wanted }: Row): string {
  if (limit === undefined) {
    return '';
  }
  const met = wanted === 'at least' ? value >= limit : value <= limit;
  return `${wanted} ${limit}: ${met ? 'met' : 'MISSED'}`;
}

export function printRows(rows: Row[]): void {
  const nameWidth = Math.max(...rows.map((row) => row.name.length));
  const print = (name: string, result: string, must: string, goal: string) =>
    console.log([name.padEnd(nameWidth), result.padStart(7), must.padEnd(22), goal].join('  ').trimEnd());
  print('Measure', 'Result', 'Must', 'Goal');
  for (const row of rows) {
    print(row.name, String(Number(row.value.toPrecision(3))), against(row.must, row), against(row.goal, row));
  }
}

export function atMost(name: string, value: number, must?: number, goal?: number): Row {
  return { name, value, wanted: 'at most', must, goal };
}

export function atLeast(name: string, value: number, must?: number, goal?: number): Row {
  return { name, value, wanted: 'at least', must, goal };
}
