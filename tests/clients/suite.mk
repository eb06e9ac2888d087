SLOW_SUITES += test-java
.PHONY: test-java

JUNIT_JARS := junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons \
              junit-platform-console junit-platform-engine junit-platform-launcher \
              junit-platform-reporting opentest4j apiguardian-api picocli univocity-parsers
JUNIT_PATH = $(JAVA_CLIENT)$(subst .jar :,.jar:,$(JUNIT_JARS:%=:/usr/share/java/%.jar))

# Compiles and runs the JUnit tests in a folder.
define junit
rm -rf build/junit/$(1)
javac -Xlint:all,-path -cp $(JUNIT_PATH) -d build/junit/$(1) $(1)/*.java
java -Dsteppool.binary=$(BINARY) -cp build/junit/$(1):$(JUNIT_PATH) \
  org.junit.platform.console.ConsoleLauncher --disable-banner --fail-if-no-tests \
  --details=summary --scan-classpath build/junit/$(1)
endef

test-java: $(BINARY) $(JAVA_CLIENT) ## Test the Java ExecutorService and its JUnit extension
	$(call junit,tests/clients)
