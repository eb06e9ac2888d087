# Benchmarks print ratios from interleaved rounds. They are no part of the tests.
include $(wildcard tests/bench/*/*.mk)

.PHONY: bench
bench: ## Measure against nginx, a bare C loop, SimPy and a real JVM; takes about 25 minutes
	@$(NEED) $(TEST_PACKAGES)
	@$(MAKE) $(SUBMAKE) all
	@$(MAKE) --no-print-directory -j1 bench-http bench-sim bench-scenario bench-trace bench-jvm
