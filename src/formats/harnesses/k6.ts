/** k6's `--summary-export`, or the data that `handleSummary` is given, which has each metric's numbers under `values`. */
import { entriesOf, field, isObject, keyIn, numberOf } from '../fields';
import type { Format, ReportProblem } from '../format';
import { isAllZero, reportedNumber } from '../items';
import { contentsOf, type Row } from '../plain/rows';

/** The trends that k6 keeps by itself, all in milliseconds. Only the other form of the file marks those of a script. */
const OWN_TIME = /^(http_req|grpc_req|iteration|group|ws|browser_http_req)_/;
/** The parts of a request's time are mostly microseconds of noise, and `http_req_duration` has their sum. */
const PART_OF_REQUEST = /^http_req_(blocked|connecting|tls_handshaking|sending|waiting|receiving)/;

export const k6: Format = ({ json }, report) => {
  const metrics = entriesOf(field(json, 'metrics'));
  const isOfK6 = (name: string) => keyIn(json, 'root_group') || /^(http_req|iteration)_duration$/.test(name);
  if (!metrics.some(([name, metric]) => isObject(metric) && isOfK6(name))) {
    return undefined;
  }
  const rows = metrics.flatMap(([name, metric]) => (PART_OF_REQUEST.test(name) ? [] : rowsOf(name, metric, report)));
  const haveAllFailed = rows.some(({ name, value }) => name === 'http_req_failed' && value === 1);
  if (haveAllFailed) {
    report('Every request failed, so the times and rates are left out.');
  }
  return contentsOf('k6', haveAllFailed ? rows.filter(({ unit }) => unit === 'ratio') : rows);
};

function rowsOf(name: string, metric: unknown, report: ReportProblem): Row[] {
  const values = field(metric, 'values') ?? metric;
  const read = (key: string) => reportedNumber(field(values, key), `${name} ${key}`, report);
  if (/^(http_reqs|iterations)(\{|$)/.test(name)) {
    return [{ name, value: read('rate'), unit: '1/s', better: 'higher' }];
  }
  if (/^(http_req_failed|checks)(\{|$)/.test(name)) {
    const isEmpty = numberOf(field(values, 'passes')) + numberOf(field(values, 'fails')) === 0;
    const value = isEmpty ? NaN : read(keyIn(values, 'rate') ?? 'value');
    return [{ name, value, unit: 'ratio', better: name.startsWith('checks') ? 'higher' : 'lower' }];
  }
  const unit = OWN_TIME.test(name) || field(metric, 'contains') === 'time' ? 'ms' : '';
  const trend = entriesOf(values).flatMap(([key]) => {
    const stat = /^med$/i.test(key) ? 'p50' : /^(?:avg|p\(([\d.]+)\))$/i.exec(key)?.findLast(Boolean);
    return stat === undefined || (stat === '50' && keyIn(values, 'med')) ? [] : { name, stat, unit, value: read(key) };
  });
  // A trend with no samples, as for a tag that no request carried, is zeros throughout.
  return isAllZero(trend) && !(read('max') > 0) ? [] : trend;
}
