/** Everything on `/metrics`, with its help text. Users' rules depend on these names: add to them, never change one. */
export const GAUGES = {
  perftrends_incident: '1 while the one notification of an incident is due, and 0 once it is decided.',
  perftrends_incident_info:
    "1, with a firing incident's message as labels: its title, jobs, range, cause, suspects and links.",
  perftrends_regression_ratio:
    'Size of an active regression, step or drift, as a fraction of the level before it: 0.35 is 35% worse.',
  perftrends_drift_ratio: 'Size of an active regression that came gradually, as in perftrends_regression_ratio.',
  perftrends_slo_breach_ratio: 'How far a lasting breach is past its SLO, as a fraction of the limit.',
  perftrends_slo_breach_runs: 'Runs in a row, up to the newest, that breach the SLO.',
  perftrends_latest_value: 'The newest value of a watched series, in the unit that its label names.',
  perftrends_baseline_value: 'The level before an active regression, or else the median of the preceding runs.',

  perftrends_job_health: "1 for the job's state, of reporting, failing, silent and retired, and 0 for the others.",
  perftrends_broken_series: 'Series of the job that have stopped measuring, and that nobody has decided about.',
  perftrends_last_run_age_seconds: "Time since the job's newest finished run ended.",
  perftrends_last_run_result: "1, with the result of the job's newest finished run as a label.",
  perftrends_last_results_age_seconds: 'Time since a run of the job last left results.',
  perftrends_allowed_silence_seconds: 'How long the job may go without results. A retired job may for ever.',

  perftrends_source_up: '1 if the last refresh read everything new from the source.',
  perftrends_refresh_warnings: 'Files and runs that the last refresh could not use. The log names them.',
  perftrends_refresh_duration_seconds: 'How long the last refresh took.',
  perftrends_refresh_interval_seconds: 'The pause between refreshes.',
  perftrends_evaluation_success: '1 if the last evaluation covered every job.',
  perftrends_evaluation_age_seconds: 'Time since the index was last evaluated.',
  perftrends_evaluation_duration_seconds: 'How long the last evaluation took.',
  perftrends_watched_series: 'Series that the last evaluation judged.',
  perftrends_idle_watches: 'Watches that select no series.',
  perftrends_dropped_series: 'Series left out by alerts.maxSeries. Rules need kind="verdict"; kind="value" goes first.',
  perftrends_job_refresh_success: '1 if the last refresh read everything new of this job.',
  perftrends_job_evaluation_success: '1 if the last evaluation covered all of this job.',
  perftrends_index_bytes: "Size of the job's files in the index.",
  perftrends_index_files: "Number of the job's files in the index.",
  perftrends_config_reload_success: '0 while the config files are wrong, and the last good ones are in use.',
  perftrends_build_info: '1, with the version of Perf Trends as a label.',
  process_resident_memory_bytes: 'Resident memory size in bytes.',
};
export type GaugeName = keyof typeof GAUGES;
