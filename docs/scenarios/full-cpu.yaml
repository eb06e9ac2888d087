# A full CPU. Each request computes for 20 ms, and two cores can do that 100 times a second. At 95
# a second, the requests slow each other down. More threads only share the same two cores.
#
# The cure is more cores, or less to compute:
#   --set cpus.app.cores=3
seconds: 120
cpus:
  app: {cores: 2}
pools:
  http: {model: TOMCAT, corePoolSize: 10, maximumPoolSize: 200}
tasks:
  render:
    pool: http
    steps:
      - waitMillis: 10
      - computeMillis: {distribution: LOGNORMAL, p50Millis: 17, p99Millis: 64}
sources:
  web:
    task: render
    arrivals: {distribution: POISSON, ratePerSecond: 95}
objective: {p99ResponseMillis: 200}
