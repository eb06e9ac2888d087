# Tests and linters. A folder that needs more than Check or pytest has a suite.mk, which adds its
# target to SLOW_SUITES.

PYTHON ?= /usr/bin/python3
PYTEST  = SERVER_BINARY=$(abspath $(BINARY)) $(PYTHON) -B -m pytest -q -c tests/pytest.ini
NPX    := tests/node_modules/.bin

TEST_PACKAGES := $(BUILD_PACKAGES) check libcurl4-openssl-dev curl jq python3-pytest \
                 python3-pytest-xdist python3-yaml python3-jsonschema cmark-gfm groff-base strace
LINT_PACKAGES := clang-format clang-tidy shellcheck black flake8

# Each test_*.c in these folders is one Check program; the other files there are shared by all.
CHECK_SOURCES := $(sort $(shell find $(wildcard $(addprefix tests/,support core api server)) \
                   -name '*.c'))
CHECK_SUITES  := $(foreach file,$(CHECK_SOURCES),$(if $(filter test_%,$(notdir $(file))),$(file)))
CHECK_PROGRAMS := $(CHECK_SUITES:%.c=$(BUILD)/%)
TEST_LIBRARY  := $(BUILD)/libtests.a
TEST_LDLIBS    = $(shell pkg-config --libs check libcurl) $(LDLIBS)

SLOW_SUITES := test-asan test-tsan
include $(wildcard tests/*/suite.mk)

.PHONY: test test-all test-programs test-check test-http test-asan test-tsan golden node-tools

test: ## Install missing packages, and run the quick tests
	@$(NEED) $(TEST_PACKAGES)
	@$(MAKE) $(SUBMAKE) test-programs
	@$(MAKE) $(SUBMAKE) --output-sync test-check test-http

test-all: test ## Also run the sanitizers, real JVMs, a browser, PostgreSQL and the fuzzers
	@$(MAKE) --no-print-directory -j1 $(SLOW_SUITES)

test-programs: $(BINARY) $(CHECK_PROGRAMS)

test-check: test-programs
	@for program in $(CHECK_PROGRAMS); do SERVER_BINARY=$(abspath $(BINARY)) $$program || exit; done

test-http: $(BINARY)
	$(PYTEST) --numprocesses $(JOBS) --maxprocesses 8 tests/http \
	  $(if $(filter tsan,$(VARIANT)),-m 'not numerical')

golden: $(BINARY) ## Record the golden replies again, after a change that is meant to alter them
	RECORD_GOLDEN=1 $(PYTEST) tests/http/golden

test-asan test-tsan: test-%:
	@CK_TIMEOUT_MULTIPLIER=10 SANITIZER=$* MAKEFLAGS= $(MAKE) --no-print-directory test VARIANT=$*

$(TEST_LIBRARY): $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(CHECK_SUITES),$(CHECK_SOURCES)))
	@rm -f $@ && $(AR) qcs $@ $^

$(CHECK_PROGRAMS): $(BUILD)/%: $(BUILD)/obj/%.o $(TEST_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -fno-lto $^ $(TEST_LDLIBS) -o $@

node-tools:
	@command -v npm >/dev/null || $(NEED) nodejs npm
	@test tests/node_modules/.package-lock.json -nt tests/package-lock.json || \
	  (cd tests && npm ci --no-audit --no-fund)

# Lint

files = $(sort $(shell find core api server tests docker -name node_modules -prune -o \
          -name '$(1)' -print 2>/dev/null))
C_FILES      = $(call files,*.[ch])
PYTHON_FILES = $(call files,*.py)
SHELL_FILES  = .ci/run $(wildcard .make/*) $(call files,*.sh)
WEB_CODE     = $(call files,*.js) $(call files,*.mjs) $(call files,*.ts)
TIDY_STAMPS  = $(patsubst %.c,build/tidy/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: lint format lint-tools lint-format lint-includes lint-c lint-scripts lint-web lint-openapi

lint-tools: node-tools
	@$(NEED) $(TEST_PACKAGES) $(LINT_PACKAGES)

lint: lint-tools ## Check formatting, and run every linter and the type checker
	@$(MAKE) $(SUBMAKE) lint-format lint-includes lint-c lint-scripts lint-web lint-openapi

lint-format:
	@clang-format --dry-run -Werror $(C_FILES) $(call files,*.java)
	@black -q --check --diff -l 100 $(PYTHON_FILES)
	@$(NPX)/prettier --config tests/prettier.json --log-level warn --check $(WEB_CODE) \
	  $(call files,*.css) $(call files,*.html)

lint-includes:
	@.make/check-includes $(filter-out tests/%,$(C_FILES))

lint-c: $(TIDY_STAMPS)

build/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@echo "  TIDY  $<"
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-scripts:
	shellcheck $(SHELL_FILES)
	@flake8 --max-line-length 100 --extend-ignore E203 $(PYTHON_FILES)

lint-web:
	@$(NPX)/eslint --config tests/eslint.config.mjs $(WEB_CODE)
	$(NPX)/tsc --project server/web/jsconfig.json

lint-openapi:
	REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true \
	  $(NPX)/redocly lint --config tests/redocly.yaml openapi.yaml

format: lint-tools ## Format all code
	@clang-format -i $(C_FILES) $(call files,*.java)
	@black -q -l 100 $(PYTHON_FILES)
	@$(NPX)/prettier --config tests/prettier.json --log-level warn --write $(WEB_CODE) \
	  $(call files,*.css) $(call files,*.html)
