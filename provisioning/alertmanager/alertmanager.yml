# `npm run generate:alerts` writes the Helm chart's routing from this file.

# The messages for Slack and mail.
templates: ['*.tmpl']

route:
  receiver: team
  # One message for an incident, and one for a job's other alerts. Those about serve itself share another.
  group_by: [incident, perf_job]
  # Longer than the rules' interval, so that the alerts of one refresh arrive together.
  group_wait: 90s
  group_interval: 5m
  # Alertmanager forgets what it has sent after --data.retention: give that 720h too.
  repeat_interval: 30d
  routes:
    # The incident tells of its series. Remove this route to hear of each of them too.
    - matchers: [part_of = incident]
      receiver: nobody

# The rules hold a verdict for 15 minutes. In a longer outage, this keeps them from being reported as resolved.
inhibit_rules:
  - source_matchers: [alertname = PerfTrendsDown]
    target_matchers: ['alertname =~ "PerfTrends.+"', alertname != PerfTrendsDown]
    equal: [job]

receivers:
  # Add webhook_configs, slack_configs or email_configs here, with send_resolved: true.
  - name: team
  - name: nobody
