# Pool locking. Each request holds a connection while it takes a second one, as a nested transaction
# does. That works until ten requests hold one each. Then all of them wait for a second, and only
# the 30-second time-out frees them, for the next ten to do the same.
#
# The cure is to run fewer such requests at once than there are connections:
#   --set pools.http.corePoolSize=9 --set pools.http.maximumPoolSize=9
seconds: 120
pools:
  http: {model: TOMCAT, corePoolSize: 10, maximumPoolSize: 200}
resources:
  db: {size: 10, timeoutMillis: 30000}
tasks:
  payment:
    pool: http
    steps:
      - hold: db
        steps:
          - waitMillis: {distribution: EXPONENTIAL, meanMillis: 50}
          - hold: db
            steps:
              - waitMillis: {distribution: EXPONENTIAL, meanMillis: 10}
sources:
  web:
    task: payment
    arrivals: {distribution: POISSON, ratePerSecond: 70}
objective: {p99ResponseMillis: 500}
