SLOW_SUITES += test-stress
.PHONY: test-stress test-stress-soak

test-stress: ## Test the limits at full size, and soak the server, also under the sanitizers
	@$(NEED) $(TEST_PACKAGES)
	@$(MAKE) $(SUBMAKE) all
	$(PYTEST) tests/stress
	@for name in asan tsan; do \
	  SANITIZER=$$name $(MAKE) $(SUBMAKE) test-stress-soak VARIANT=$$name || exit; done

test-stress-soak: $(BINARY)
	$(PYTEST) tests/stress/test_soak.py
