.PHONY: test-docs
SLOW_SUITES += test-docs

test-docs: $(BINARY) ## Run the examples in the README and docs/, and compare their output
	$(PYTEST) tests/docs
