# A retry storm. The database is slow for four seconds. Callers time out and retry, which triples
# the traffic, and every queued request then runs for a caller that has left. The service stays down
# long after the database is well again.
#
# The cure is to fail fast. With 20 threads and a queue of 20, it recovers at once:
#   --set pools.http.maximumPoolSize=20 --set pools.http.queueCapacity=20
seconds: 120
cpus:
  app: {cores: 4}
pools:
  http: {model: TOMCAT, corePoolSize: 10, maximumPoolSize: 200}
resources:
  db: {size: 10, timeoutMillis: 30000}
tasks:
  order:
    pool: http
    steps:
      - computeMillis: 5
      - hold: db
        steps:
          - waitMillis: {distribution: LOGNORMAL, p50Millis: 50, p99Millis: 300}
sources:
  web:
    task: order
    arrivals: {distribution: POISSON, ratePerSecond: 100}
    timeoutMillis: 1000
    retries: 2
    backoffMillis: 100
incidents:
  - {atSeconds: 30, seconds: 4, slow: resources.db, factor: 8}
objective: {p99ResponseMillis: 800, failedFraction: 0.1, recoverySeconds: 10}
