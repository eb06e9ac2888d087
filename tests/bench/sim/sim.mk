SIM_BENCH     = SERVER_BINARY=$(abspath $(BINARY)) PYTHONPATH=tests/http:tests/bench/http \
                $(PYTHON) -B tests/bench/sim
SIMPY_PREFIX := build/simpy

.PHONY: bench-sim bench-jvm

$(BUILD)/bare_queue: $(BUILD)/obj/tests/bench/sim/bare_queue.o
	@$(LINK) $^ -lm -o $@

bench-sim: ## Measure simulations beside a bare C loop, and SimPy where micromamba can fetch it
	@$(NEED) $(TEST_PACKAGES)
	@$(MAKE) $(SUBMAKE) all $(BUILD)/bare_queue
	@test -d $(SIMPY_PREFIX) || ! command -v micromamba >/dev/null || \
	  micromamba create -q -y -p $(abspath $(SIMPY_PREFIX)) -c conda-forge 'simpy=4' || \
	  rm -rf $(SIMPY_PREFIX)
	@$(SIM_BENCH)/speed.py $(BUILD)/bare_queue $(SIMPY_PREFIX)/bin/python

bench-jvm: bench-service ## Print predictions beside a real JVM pool and a real Tomcat; takes five minutes
	@$(NEED) $(TEST_PACKAGES) default-jdk-headless
	@$(MAKE) $(SUBMAKE) all
	javac -Xlint:all -d build/bench-jvm tests/bench/sim/SleepingPool.java
	@CLASSPATH=build/bench-jvm $(SIM_BENCH)/accuracy.py
