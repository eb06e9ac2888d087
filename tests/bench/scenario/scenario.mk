.PHONY: bench-scenario

bench-scenario: ## Speed, memory and growth of scenarios and their questions (ONLY=name...)
	@$(NEED) $(TEST_PACKAGES) python3-simpy3 wrk
	@$(MAKE) $(SUBMAKE) all $(BUILD)/bare_queue
	@SERVER_BINARY=$(abspath $(BINARY)) PYTHONPATH=tests/http:tests/bench/http \
	  $(PYTHON) -B tests/bench/scenario/scenario_speed.py $(BUILD)/bare_queue $(ONLY)
