.PHONY: test-browser
SLOW_SUITES += test-browser

test-browser: node-tools ## Test the dashboard and CORS in Chromium (CHROMIUM=path to use another)
	@$(NEED) $(BUILD_PACKAGES) curl jq $(if $(CHROMIUM),,chromium)
	@$(MAKE) $(SUBMAKE) all
	SERVER_BINARY=$(abspath $(BINARY)) node --test --test-concurrency=1 --test-reporter=spec \
	  $(wildcard tests/browser/*.test.js)
