JVM_CLASSES   := build/jvm
JVM_CLASSPATH := $(JVM_CLASSES):/usr/share/java/tomcat10-util.jar:/usr/share/java/tomcat10-juli.jar

SLOW_SUITES += test-jvm
.PHONY: test-jvm

test-jvm: ## Compare the server with the real executors of the JDK and Tomcat
	@$(NEED) $(TEST_PACKAGES) default-jdk-headless libtomcat10-java
	@$(MAKE) $(SUBMAKE) all
	javac -Xlint:all,-serial,-path -cp $(JVM_CLASSPATH) -d $(JVM_CLASSES) tests/jvm/*.java
	CLASSPATH=$(JVM_CLASSPATH) $(PYTEST) -s tests/jvm
