const SNOWFLAKE_EPOCH_MS = 1288834974657;
const SEQUENCE_BITS = BigInt(22);

/** When Prow issued a build id. Counters (1, 2, 3…) tell no time. */
export function timeOfBuild(id: string): number | undefined {
  return /^\d{18,19}$/.test(id) ? Number(BigInt(id) >> SEQUENCE_BITS) + SNOWFLAKE_EPOCH_MS : undefined;
}
