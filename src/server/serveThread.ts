/** The entry of the threads on which `serve` reads and analyses. Each export is a task, and takes and gives plain data. */
export { evaluateIndex, followSeriesLink } from './evaluateIndex';
export { answerAsPerfDash, followPerfDashLink } from './perfDash';
export { refresh } from './refresh';
export { showReport } from './reports';
export { readSetup } from './setup';
