.PHONY: bench-http
bench-http: $(BINARY) ## Requests, stores, batches, latency, memory and growth (ONLY=name...)
	@$(NEED) wrk nginx-light postgresql
	@SERVER_BINARY=$(abspath $(BINARY)) PYTHONPATH=tests/http:tests/cluster \
	  $(PYTHON) -B tests/bench/http/bench.py $(ONLY)
