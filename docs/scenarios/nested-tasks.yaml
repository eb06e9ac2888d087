# Nested tasks. A report hands three parts to its own pool, and waits for them. When all eight
# threads run reports, no thread is left for a part, and the pool stops for good.
#
# The cure is a separate pool for the parts:
#   --set 'pools.parts={corePoolSize: 12}' --set tasks.part.pool=parts
seconds: 120
pools:
  workers: {corePoolSize: 8}
tasks:
  report:
    pool: workers
    steps:
      - waitMillis: 20
      - call: part
        copies: 3
  part:
    pool: workers
    steps:
      - waitMillis: {distribution: EXPONENTIAL, meanMillis: 40}
sources:
  web:
    task: report
    arrivals: {distribution: POISSON, ratePerSecond: 25}
objective: {p99ResponseMillis: 500}
