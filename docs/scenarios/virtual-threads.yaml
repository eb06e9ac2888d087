# Virtual threads flood a connection pool. With no thread pool in front, nothing limits how many
# requests wait for the 20 connections. A rush of ten seconds leaves a queue so long that callers
# time out before their turn comes, long after the rush.
#
# The cure is to wait only briefly for a connection, and so to turn the excess away:
#   --set resources.db.timeoutMillis=300
seconds: 120
resources:
  db: {size: 20, timeoutMillis: 30000}
tasks:
  lookup: # no pool, so each request has a thread of its own
    steps:
      - hold: db
        steps:
          - waitMillis: {distribution: LOGNORMAL, p50Millis: 80, p99Millis: 400}
sources:
  web:
    task: lookup
    arrivals:
      distribution: POISSON
      phases:
        - {ratePerSecond: 160, seconds: 30}
        - {ratePerSecond: 400, seconds: 10}
        - {ratePerSecond: 160, seconds: 80}
    timeoutMillis: 2000
objective: {p99ResponseMillis: 1000, failedFraction: 0.12, recoverySeconds: 5}
