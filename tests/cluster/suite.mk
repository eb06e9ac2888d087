.PHONY: test-sqlite test-cluster
SLOW_SUITES += test-sqlite test-cluster

test-sqlite: $(BINARY) ## Run the HTTP tests against a server with a data file
	SERVER_FLAGS='--data {tmp}/steppool.db' $(PYTEST) tests/http \
	  --numprocesses $(JOBS) --maxprocesses 8 -m 'not private_server and not numerical'

STORE_SUITE := $(BUILD)/tests/server/store/test_store

test-cluster: ## Test several nodes on a private PostgreSQL, behind HAProxy
	@$(NEED) $(TEST_PACKAGES) postgresql haproxy
	@$(MAKE) $(SUBMAKE) all $(STORE_SUITE)
	STORE_SUITE=$(abspath $(STORE_SUITE)) $(PYTEST) tests/cluster
