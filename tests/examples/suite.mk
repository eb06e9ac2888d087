SLOW_SUITES += test-examples test-promtool

.PHONY: test-examples test-promtool

# The compiled TypeScript is fed to Node inside tests/, where it finds its packages.
test-examples: export SERVER_BINARY = $(abspath $(BINARY))
test-examples: $(BINARY) $(JAVA_CLIENT) node-tools ## Run the example tests in Python, Java and TypeScript
	@$(NEED) python3
	$(PYTHON) -B tests/examples/pool_test.py
	$(call junit,tests/examples)
	$(NPX)/openapi-typescript openapi.yaml --output build/examples/steppool.d.ts
	$(NPX)/tsc --project tests/examples
	cd tests && node --input-type=module <../build/examples/pool.test.js

# Installing Debian's prometheus would start a Prometheus server, so the package is only unpacked.
PROMTOOL ?= $(or $(shell command -v promtool),build/prometheus/usr/bin/promtool)

build/prometheus/usr/bin/promtool:
	@mkdir -p build/prometheus
	cd build/prometheus && apt-get download prometheus && dpkg-deb -x prometheus_*.deb .

test-promtool: $(BINARY) $(PROMTOOL) ## Check both metrics routes with promtool
	@$(NEED) $(TEST_PACKAGES)
	PROMTOOL=$(abspath $(PROMTOOL)) $(PYTEST) tests/examples/test_promtool.py
