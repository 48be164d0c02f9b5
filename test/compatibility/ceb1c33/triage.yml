# Decisions about incidents. `perftrends triage` writes here, and keeps comments.

decisions:
  - id: 20260613-1200-db74c4cd
    status: accepted
    title: login latency +50% in shop
    note: Login checks a second factor now.
    jobs: [ shop ]
    asOf: 2026-06-28T12:00:00.000Z
    after: 2026-06-10T12:00:00.000Z
    upTo: 2026-06-11T12:00:00.000Z
    symptoms:
      db74c4cd: 0.402
  - id: 20260619-1200-8d7511e5
    status: ignored
    title: search latency +100% in shop
    jobs: [ shop ]
    asOf: 2026-06-28T12:00:00.000Z
    after: 2026-06-16T12:00:00.000Z
    upTo: 2026-06-17T12:00:00.000Z
    symptoms:
      8d7511e5: 0.692
  - id: 20260625-1200-19bcf4f1
    status: known
    title: checkout latency +50% in 2 jobs
    link: https://example.com/issues/7
    note: A fix is on its way.
    jobs: [ cart, shop ]
    asOf: 2026-06-28T12:00:00.000Z
    after: 2026-06-22T12:00:00.000Z
    upTo: 2026-06-23T12:00:00.000Z
    symptoms:
      19bcf4f1: 0.404
