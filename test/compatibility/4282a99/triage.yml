# Decisions about incidents. `perftrends triage` writes here, and keeps comments.

decisions:
  - id: 20260612-1200-db74c4cd-l01u
    status: known
    title: login latency 101 ms → 151 ms (+50%) in shop
    link: https://example.com/issues/7
    jobs: [ shop ]
    asOf: 2026-06-15T12:00:00.000Z
    after: 2026-06-09T12:00:00.000Z
    upTo: 2026-06-10T12:00:00.000Z
    symptoms:
      db74c4cd: 0.402
  - before: 2026-06-01T00:00:00.000Z
    status: accepted
    jobs: [ shop ]
    metrics:
      - Results
    stats:
      - value
    where:
      - label: Name
        operator: =
        values:
          - login
    asOf: 2026-06-15T12:00:00.000Z
