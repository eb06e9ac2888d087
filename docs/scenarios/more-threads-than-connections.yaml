# More threads than connections. Tomcat has 200 threads, but each request needs one of 10 database
# connections for most of its time. At peak traffic, requests queue for a connection, and no number
# of threads can change that.
#
# The cure is more connections, if the database can bear them:
#   --set resources.db.size=16
seconds: 120
pools:
  http: {model: TOMCAT, corePoolSize: 10, maximumPoolSize: 200}
resources:
  db: {size: 10, timeoutMillis: 30000}
tasks:
  search:
    pool: http
    steps:
      - waitMillis: 10
      - hold: db
        steps:
          - waitMillis: {distribution: LOGNORMAL, p50Millis: 60, p99Millis: 300}
sources:
  web:
    task: search
    arrivals: {distribution: POISSON, ratePerSecond: 125}
objective: {p99ResponseMillis: 400}
