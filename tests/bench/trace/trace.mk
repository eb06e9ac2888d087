.PHONY: bench-trace

# Linked as the server is.
$(BUILD)/bench_trace: $(BUILD)/obj/tests/bench/trace/bench_trace.o $(LIBRARY)
	@$(LINK) $(TUNING) $^ $(LDLIBS) -o $@

bench-trace: ## Measure how fast traces are read and drafted from, beside a bare libcsv pass
	@$(NEED) $(BUILD_PACKAGES)
	@$(MAKE) $(SUBMAKE) $(BUILD)/bench_trace
	@$(BUILD)/bench_trace
