route:
  receiver: team
  # One message for all of a job's alerts. Those about serve itself have no perf_job, and share another.
  group_by: [perf_job]
  # Longer than the rules' interval, so that the alerts of one refresh arrive together.
  group_wait: 90s
  group_interval: 5m
  # Alertmanager forgets what it has sent after --data.retention: give that 720h too.
  repeat_interval: 30d

# The rules hold a verdict for 15 minutes. In a longer outage, this keeps them from being reported as resolved.
inhibit_rules:
  - source_matchers: [alertname = PerfTrendsDown]
    target_matchers: ['alertname =~ "PerfTrends.+"', alertname != PerfTrendsDown]
    equal: [job]

receivers:
  # Add webhook_configs, slack_configs or email_configs here, with send_resolved: true.
  - name: team
