# promtool test rules provisioning/prometheus/perftrends.rules.test.yml
rule_files: [perftrends.rules.yml]
evaluation_interval: 1m

tests:
  - name: an incident is one alert while jobs join and serve moves to another node, and keeps its words until it resolves
    interval: 1m
    input_series:
      - series: perftrends_incident{instance="a", node="n1", incident="i1", serve_url="http://serve"}
        values: 1x1 stale
      - series: perftrends_incident{instance="b", node="n2", incident="i1", serve_url="http://serve"}
        values: _x2 1x17 stale
      - series: perftrends_incident_info{job="another server", incident="i1", title="Not this one"}
        values: 1x40
      - series: perftrends_incident_info{instance="a", node="n1", incident="i1", title="LIST latency +40% in aws", jobs="aws", range="a…d", suspects="perhaps d"}
        values: 1x1 stale
      - series: perftrends_incident_info{instance="b", node="n2", incident="i1", title="LIST latency +40% in 2 jobs", cause="perhaps b", trend_url="http://chart", explanation_url="http://why", jobs="aws, gce", range="a…b", suspects="perhaps b", commits_url="http://code/a...b"}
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
              cause: perhaps b
              description: "Jobs: aws, gce\nRange: a…b\nLikeliest cause: perhaps b\nhttp://why"
              trend_url: http://chart
              explanation_url: http://why
              run_url: ''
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

  - name: a move to another node is no outage, and leaves one alert for each job and series
    interval: 1m
    input_series:
      - { series: 'perftrends_watched_series{job="a", node="n1", version="1"}', values: 9x4 stale }
      - { series: 'perftrends_watched_series{job="a", node="n2", version="2"}', values: _x7 9x30 }
      - { series: 'perftrends_source_up{job="a", node="n1"}', values: 0x24 stale }
      - { series: 'perftrends_source_up{job="a", node="n2"}', values: _x27 0x10 }
      - { series: 'perftrends_job_health{node="n1", perf_job="aws", state="failing"}', values: 1x4 stale }
      - { series: 'perftrends_job_health{node="n2", perf_job="aws", state="failing"}', values: _x7 1x9 }
      - { series: 'perftrends_slo_breach_ratio{node="n1", series_id="0c", Verb="GET"}', values: 0.2x4 stale }
      - { series: 'perftrends_slo_breach_ratio{node="n2", series_id="0c", Verb="GET"}', values: _x7 0.2x9 }
    alert_rule_test:
      - { eval_time: 30m, alertname: PerfTrendsDown }
      - eval_time: 31m
        alertname: PerfTrendsSourceUnreadable
        exp_alerts:
          - exp_labels: { severity: warning, job: a }
            exp_annotations:
              summary: perftrends serve cannot index its source, so new runs go unjudged. Its log says why.
    promql_expr_test:
      - expr: count by (alertname, Verb) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples:
          - { labels: '{alertname="PerfTrendsJobFailing"}', value: 1 }
          - { labels: '{alertname="PerfTrendsSloBreach", Verb="GET"}', value: 1 }

  - name: a failing job alerts until it reports again, and broken series wait before they do
    interval: 1m
    input_series:
      - { series: 'perftrends_job_health{perf_job="aws", state="failing"}', values: 1x4 0x4 }
      - { series: 'perftrends_job_health{perf_job="gce", state="reporting"}', values: 1x9 }
      - { series: 'perftrends_broken_series{perf_job="aws"}', values: 2x9 }
    alert_rule_test:
      - eval_time: 2m
        alertname: PerfTrendsJobFailing
        exp_alerts:
          - exp_labels: { severity: warning, perf_job: aws }
            exp_annotations: { summary: 'Runs of aws keep failing, or leave no results.' }
      - { eval_time: 6m, alertname: PerfTrendsJobFailing }
      - { eval_time: 9m, alertname: PerfTrendsSeriesBroken }
    # Evaluating the whole week would take ten seconds.
    promql_expr_test:
      - expr: count by (alertname, perf_job) (ALERTS{alertstate="pending"} unless ALERTS{alertname="PerfTrendsDown"})
        eval_time: 9m
        exp_samples:
          - { labels: '{alertname="PerfTrendsSeriesBroken", perf_job="aws"}', value: 1 }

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
