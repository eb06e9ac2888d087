.PHONY: test-browser
SLOW_SUITES += test-browser

test-browser: node-tools ## Test the dashboard in Chromium and Firefox (CHROMIUM=path, FIREFOX=path)
	@$(NEED) $(BUILD_PACKAGES) curl jq $(if $(CHROMIUM),,chromium) $(if $(FIREFOX),,firefox-esr)
	@$(MAKE) $(SUBMAKE) all
	SERVER_BINARY=$(abspath $(BINARY)) node --test --test-concurrency=1 --test-reporter=spec \
	  $(wildcard tests/browser/*.test.js)
