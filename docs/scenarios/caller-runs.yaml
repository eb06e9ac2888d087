# A producer stalled by CALLER_RUNS. One thread reads messages and hands each to a pool. When the
# pool and its queue are full, the reader runs the task itself, and reads nothing until it ends.
# Nothing is lost, but some hand-overs take as long as a whole task.
#
# The cure is a pool that keeps up with the reader:
#   --set pools.workers.corePoolSize=16
seconds: 120
pools:
  workers: {corePoolSize: 4, queueCapacity: 20, rejectionPolicy: CALLER_RUNS}
tasks:
  read:
    steps:
      - waitMillis: 1
      - submit: handle
  handle:
    pool: workers
    steps:
      - waitMillis: {distribution: LOGNORMAL, p50Millis: 60, p99Millis: 600}
sources:
  reader:
    task: read
    users: 1
    thinkMillis: {distribution: EXPONENTIAL, meanMillis: 10}
objective: {p99ResponseMillis: 10}
