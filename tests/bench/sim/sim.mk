SIM_BENCH = SERVER_BINARY=$(abspath $(BINARY)) PYTHONPATH=tests/http:tests/bench/http \
            $(PYTHON) -B tests/bench/sim

.PHONY: bench-sim bench-jvm

$(BUILD)/bare_queue: $(BUILD)/obj/tests/bench/sim/bare_queue.o
	@$(LINK) $^ -lm -o $@

bench-sim: ## Measure simulations beside a bare C loop and SimPy
	@$(NEED) $(TEST_PACKAGES) python3-simpy3
	@$(MAKE) $(SUBMAKE) all $(BUILD)/bare_queue
	@$(SIM_BENCH)/speed.py $(BUILD)/bare_queue

bench-jvm: bench-service bench-draft ## Print predictions beside a real JVM pool and a real Tomcat; takes ten minutes
	@$(NEED) $(TEST_PACKAGES) default-jdk-headless
	@$(MAKE) $(SUBMAKE) all
	javac -Xlint:all -d build/bench-jvm tests/bench/sim/SleepingPool.java
	@CLASSPATH=build/bench-jvm $(SIM_BENCH)/accuracy.py
