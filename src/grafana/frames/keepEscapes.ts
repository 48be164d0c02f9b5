/**
 * Grafana's link sanitiser percent-decodes an address, which splits a value at its `&` and turns its `+` into a space.
 * It leaves alone an address that cannot be decoded, so the query of every link within Grafana ends in a lone `%`.
 */
export const KEEP_ESCAPES = '&%';

/** Another server might refuse that, so its links get the `%` in the fragment, and only where decoding would harm. */
export function keepingEscapes(url: string): string {
  return /%(23|25|26|2B|2F|3F|5C)/i.test(url) && !url.includes('#') ? `${url}#%` : url;
}
