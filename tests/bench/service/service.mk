SERVICE_CLASSES := build/bench-service
SERVICE_JARS    := tomcat10-embed-core tomcat10-annotations-api HikariCP slf4j-api slf4j-nop gson
SERVICE_PATH    := $(subst .jar ,.jar:,$(SERVICE_JARS:%=/usr/share/java/%.jar)):$(SERVICE_CLASSES)
SERVICE_BENCH    = SERVER_BINARY=$(abspath $(BINARY)) CLASSPATH=$(SERVICE_PATH) \
                   PYTHONPATH=tests/http:tests/bench/http $(PYTHON) -B tests/bench/service

.PHONY: bench-service bench-draft service-classes

service-classes:
	@$(NEED) $(TEST_PACKAGES) default-jdk-headless libtomcat10-embed-java libtomcat10-java \
	  libhikaricp-java libslf4j-java libgoogle-gson-java
	javac -Xlint:all,-serial,-path,-classfile -cp $(SERVICE_PATH) -d $(SERVICE_CLASSES) \
	  tests/bench/service/*.java

bench-service: service-classes ## Only the scenarios of bench-jvm, on Tomcat and HikariCP (ONLY=case...)
	@$(MAKE) $(SUBMAKE) all
	@$(SERVICE_BENCH)/predictions.py $(ONLY)

bench-draft: service-classes ## Only the limit that bench-jvm predicts from a real Tomcat's log
	@$(MAKE) $(SUBMAKE) all
	@$(SERVICE_BENCH)/drafted_limit.py
