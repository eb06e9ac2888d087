# A slow neighbour. Reports call a partner's API, which is slow for 20 seconds. The waiting reports
# take every thread, so pages that never call the partner wait too.
#
# The cure is a bulkhead: only 20 reports may wait for the partner, and the others fail at once:
#   --set resources.partner.size=20 --set resources.partner.timeoutMillis=0
seconds: 120
pools:
  http: {model: TOMCAT, corePoolSize: 10, maximumPoolSize: 50}
resources:
  partner: {size: 100} # the HTTP client's connections
tasks:
  page:
    pool: http
    steps:
      - waitMillis: {distribution: LOGNORMAL, p50Millis: 20, p99Millis: 100}
  report:
    pool: http
    steps:
      - hold: partner
        steps:
          - waitMillis: {distribution: LOGNORMAL, p50Millis: 200, p99Millis: 600}
sources:
  pages:
    task: page
    arrivals: {distribution: POISSON, ratePerSecond: 100}
    objective: {p99ResponseMillis: 300}
  reports:
    task: report
    arrivals: {distribution: POISSON, ratePerSecond: 20}
    objective: {failedFraction: 0.25}
incidents:
  - {atSeconds: 30, seconds: 20, slow: resources.partner, factor: 25}
