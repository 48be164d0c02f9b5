# promtool test rules provisioning/prometheus/perftrends.rules.test.yml
rule_files: [perftrends.rules.yml]
evaluation_interval: 1m

tests:
  - name: an incident is one alert while jobs join, and keeps its words until it resolves
    interval: 1m
    input_series:
      - series: perftrends_incident{instance="a", incident="i1", serve_url="http://serve"}
        values: 1x19 stale
      - series: perftrends_incident_info{instance="a", incident="i1", title="LIST latency +40% in aws", jobs="aws", range="a…d", suspects="perhaps d"}
        values: 1x1 stale
      - series: perftrends_incident_info{instance="a", incident="i1", title="LIST latency +40% in 2 jobs", jobs="aws, gce", range="a…b", suspects="perhaps b", commits_url="http://code/a...b"}
        values: _x2 1x17 stale
    alert_rule_test:
      - &incident
        eval_time: 3m
        alertname: PerfTrendsIncident
        exp_alerts:
          - exp_labels: { severity: warning, incident: i1, serve_url: http://serve }
            exp_annotations:
              summary: LIST latency +40% in 2 jobs
              jobs: aws, gce
              range: a…b
              suspects: perhaps b
              commits_url: http://code/a...b
              report_url: http://serve/report/i1
              triage: perftrends triage SOURCE i1 --as known --triage triage.yml
      - { <<: *incident, eval_time: 33m }
      - { eval_time: 36m, alertname: PerfTrendsIncident }

  - name: a decision ends an incident's alert at once
    interval: 1m
    input_series:
      - { series: 'perftrends_incident{incident="i2"}', values: 1x4 0x4 }
    alert_rule_test:
      - { eval_time: 5m, alertname: PerfTrendsIncident }

  - name: a regression is one alert through a restart into another pod, and resolves after its recovery
    interval: 1m
    input_series:
      - series: perftrends_regression_ratio{job="perftrends", instance="10.0.0.1:8080", pod="a", perf_job="aws", series="Memory p99", series_id="0a", serve_url="http://serve"}
        values: 0.35x9 stale
      - series: perftrends_regression_ratio{job="perftrends", instance="10.0.0.2:8080", pod="b", perf_job="aws", series="Memory p99", series_id="0a", serve_url="http://serve"}
        values: _x18 0.35x11 stale
    alert_rule_test:
      - &regression
        eval_time: 1m
        alertname: PerfTrendsRegression
        exp_alerts:
          - exp_labels:
              severity: warning
              part_of: incident
              job: perftrends
              perf_job: aws
              series: Memory p99
              series_id: 0a
              serve_url: http://serve
            exp_annotations:
              summary: 'aws: Memory p99 got worse by 35%.'
              trend_url: http://serve/series/0a/trend
              run_url: http://serve/series/0a/first-run
              commits_url: http://serve/series/0a/commits
      - { <<: *regression, eval_time: 17m }
      - { <<: *regression, eval_time: 20m }
      - { eval_time: 46m, alertname: PerfTrendsRegression }

  - name: a rise from zero is not given as a percentage
    interval: 1m
    input_series:
      - series: perftrends_regression_ratio{perf_job="aws", series="Restarts", series_id="0b", serve_url="http://serve"}
        values: Inf
    alert_rule_test:
      - eval_time: 1m
        alertname: PerfTrendsRegression
        exp_alerts:
          - exp_labels:
              {
                severity: warning,
                part_of: incident,
                perf_job: aws,
                series: Restarts,
                series_id: 0b,
                serve_url: http://serve,
              }
            exp_annotations:
              summary: 'aws: Restarts got worse, from zero.'
              trend_url: http://serve/series/0b/trend
              run_url: http://serve/series/0b/first-run
              commits_url: http://serve/series/0b/commits

  - name: a lasting breach names its SLO
    interval: 1m
    input_series:
      - series: perftrends_slo_breach_ratio{perf_job="gce", series="Startup p99", series_id="0c", slo="pod-startup", serve_url="http://serve"}
        values: 0.2x5
    alert_rule_test:
      - eval_time: 1m
        alertname: PerfTrendsSloBreach
        exp_alerts:
          - exp_labels:
              severity: critical
              perf_job: gce
              series: Startup p99
              series_id: 0c
              slo: pod-startup
              serve_url: http://serve
            exp_annotations:
              summary: 'gce: Startup p99 is 20% past the SLO pod-startup.'
              trend_url: http://serve/series/0c/trend
              run_url: http://serve/series/0c/last-run

  - name: each job is silent by its own allowance
    interval: 1m
    input_series:
      - { series: 'perftrends_last_results_age_seconds{perf_job="hourly"}', values: 10680+60x5 }
      - { series: 'perftrends_allowed_silence_seconds{perf_job="hourly"}', values: 10800x5 }
      - { series: 'perftrends_last_results_age_seconds{perf_job="daily"}', values: 90000+60x5 }
      - { series: 'perftrends_allowed_silence_seconds{perf_job="daily"}', values: 259200x5 }
    alert_rule_test:
      - { eval_time: 2m, alertname: PerfTrendsJobSilent }
      - eval_time: 3m
        alertname: PerfTrendsJobSilent
        exp_alerts:
          - exp_labels: { severity: warning, perf_job: hourly }
            exp_annotations: { summary: hourly has left no results for 3h 1m 0s. }

  - name: one failed refresh passes, and a source that stays down alerts
    interval: 1m
    input_series:
      - { series: perftrends_source_up, values: 0x10 1x9 0x40 }
    alert_rule_test:
      - { eval_time: 45m, alertname: PerfTrendsSourceUnreadable }
      - eval_time: 55m
        alertname: PerfTrendsSourceUnreadable
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: perftrends serve cannot index its source, so new runs go unjudged. Its log says why.

  - name: an evaluation that fails, or that has stopped, alerts
    interval: 1m
    input_series:
      - { series: 'perftrends_evaluation_success{job="failing"}', values: 0x20 }
      - { series: 'perftrends_evaluation_success{job="stuck"}', values: 1x20 }
      - { series: 'perftrends_evaluation_age_seconds{job="stuck"}', values: 6000+60x20 }
      - { series: 'perftrends_refresh_interval_seconds{job="stuck"}', values: 600x20 }
      - { series: 'perftrends_evaluation_success{job="daily"}', values: 1x20 }
      - { series: 'perftrends_evaluation_age_seconds{job="daily"}', values: 6000+60x20 }
      - { series: 'perftrends_refresh_interval_seconds{job="daily"}', values: 86400x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: PerfTrendsEvaluationFailing
        exp_alerts:
          - exp_labels: { severity: warning, job: failing }
            exp_annotations: &failing
              summary: perftrends serve has no current verdict on some jobs. Its log says why.
          - exp_labels: { severity: warning, job: stuck }
            exp_annotations: *failing

  - name: a server that is gone alerts before its verdicts lapse, and stays one alert when the other goes too
    interval: 1m
    input_series:
      - { series: 'perftrends_watched_series{job="a", instance="x"}', values: 9x4 stale }
      - { series: 'perftrends_watched_series{job="b", instance="y"}', values: 9x19 stale }
    alert_rule_test:
      - { eval_time: 12m, alertname: PerfTrendsDown }
      - &down
        eval_time: 16m
        alertname: PerfTrendsDown
        exp_alerts:
          - exp_labels: { severity: critical, job: a }
            exp_annotations: &unnoticed
              summary: Prometheus gets no verdicts from perftrends serve, so regressions go unnoticed.
      - { <<: *down, eval_time: 25m }

  - name: a server that was never scraped alerts
    interval: 1m
    input_series: []
    alert_rule_test:
      - eval_time: 11m
        alertname: PerfTrendsDown
        exp_alerts:
          - { exp_labels: { severity: critical }, exp_annotations: *unnoticed }

  - name: a watch on nothing alerts, and so do verdicts past the bound, but not plain values
    interval: 1m
    input_series:
      - { series: perftrends_idle_watches, values: 1x40 }
      - { series: 'perftrends_dropped_series{kind="value"}', values: 500x40 }
      - { series: 'perftrends_dropped_series{kind="verdict"}', values: 0x9 3x30 }
    alert_rule_test:
      - { eval_time: 5m, alertname: PerfTrendsSeriesLimit }
      - eval_time: 15m
        alertname: PerfTrendsSeriesLimit
        exp_alerts:
          - exp_labels: { severity: warning, kind: verdict }
            exp_annotations:
              { summary: 'alerts.maxSeries keeps 3 verdict series out. Raise it, or narrow the watches.' }
      - eval_time: 35m
        alertname: PerfTrendsIdleWatch
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: A watch of perftrends serve selects no series. Its log says which. }
