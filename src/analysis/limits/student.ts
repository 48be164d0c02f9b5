const known = new Map<string, number>();

/** The value that Student's t exceeds with this chance, for a whole number of degrees of freedom. */
export function studentQuantile(chance: number, freedom: number): number {
  // Beyond this the distribution hardly changes, and its series only grows.
  const degrees = Math.min(freedom, 200);
  const key = `${chance} ${degrees}`;
  const quantile = known.get(key) ?? Math.sqrt(degrees) * Math.tan(angleFor(1 - 2 * chance, degrees));
  known.set(key, quantile);
  return quantile;
}

function angleFor(share: number, degrees: number): number {
  let [low, high] = [0, Math.PI / 2];
  while (high - low > 1e-12) {
    const angle = (low + high) / 2;
    [low, high] = shareWithin(angle, degrees) < share ? [angle, high] : [low, angle];
  }
  return high;
}

/** The chance that |t| is under `sqrt(degrees) * tan(angle)`. Abramowitz and Stegun, 26.7.3 and 26.7.4. */
function shareWithin(angle: number, degrees: number): number {
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  const isOdd = degrees % 2 === 1;
  let series = 0;
  for (let power = Number(isOdd), term = cosine ** power; power < degrees; power += 2) {
    series += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return isOdd ? (angle + sine * series) / (Math.PI / 2) : sine * series;
}
