VERSION := 1.0.0

PREFIX   ?= /usr/local
CFLAGS   ?= -O3 -g
CHART_JS ?= /usr/share/javascript/chart.js/chart.min.js
DATA     ?= steppool.db
JUNIT    ?= /usr/share/java/junit-jupiter-api.jar
JOBS     ?= $(shell nproc)

BUILD_PACKAGES := gcc libc6-dev pkgconf libmicrohttpd-dev libjansson-dev libbsd-dev \
                  libsqlite3-dev libpq-dev libcsv-dev libyaml-dev zlib1g-dev libjs-chart.js
LIBRARIES := libmicrohttpd jansson sqlite3 libpq yaml-0.1 zlib

# A variant is the same sources under other flags, in a folder of its own.
VARIANT ?=
BUILD   := build$(VARIANT:%=/%)
VARIANT_FLAGS_asan := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all \
                      -fno-omit-frame-pointer
VARIANT_FLAGS_tsan := -O1 -fsanitize=thread
VARIANT_FLAGS_fuzz := -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

# With gcc, the binary is optimised across files, which speeds up simulations by an eighth. Tests
# link the same objects without that. Vectorised copies of small structs only stall the processor.
TUNING ?= $(if $(VARIANT)$(findstring clang,$(shell $(CC) --version 2>/dev/null)),, \
            -flto=auto -ffat-lto-objects -fno-tree-slp-vectorize)
TUNING := $(TUNING)

SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -I. -DVERSION='"$(VERSION)"' -Wall -Wextra -Wconversion \
               $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
CODE_FLAGS = -pthread -fstack-protector-strong $(CFLAGS) $(VARIANT_FLAGS_$(VARIANT))
COMPILE = $(CC) $(SOURCE_FLAGS) $(if $(WERROR),-Werror) $(CPPFLAGS) $(CODE_FLAGS) -MMD -MP -c
LINK    = $(CC) $(CODE_FLAGS) $(LDFLAGS)
LDLIBS  = $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lm

# Recipes that first install packages build in a second make, which sees them.
NEED    := .make/need
SUBMAKE := --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

SOURCES   := $(sort $(shell find core api server -name '*.c'))
WEB_FILES := $(sort $(filter %.html %.css %.js %.svg,$(wildcard server/web/* server/web/*/*)))
EXAMPLES  := $(sort $(wildcard docs/scenarios/*.yaml))
OBJECTS   := $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out server/main.c,$(SOURCES))) \
             $(BUILD)/obj/assets.o
LIBRARY   := $(BUILD)/libsteppool.a
BINARY    := $(BUILD)/steppool
MAN_PAGE  := $(BUILD)/steppool.1
JAVA_CLIENT := build/steppool-client.jar

.PHONY: all java-client run install uninstall dist clean help build-packages libraries
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BINARY) $(MAN_PAGE) ## Build build/steppool and its man page; installs nothing

run: build-packages ## Install missing packages, build, and serve (ARGS='--port 9000', DATA=FILE)
	@$(NEED) curl jq # for the README's examples
	@$(MAKE) $(SUBMAKE) all
	exec $(BINARY) $(DATA:%=--data '%') $(ARGS)

java-client: $(JAVA_CLIENT) ## Build build/steppool-client.jar, an ExecutorService for tests

install: $(BINARY) $(MAN_PAGE) ## Install the binary and its man page under PREFIX, inside DESTDIR
	install -D -m 644 $(MAN_PAGE) '$(DESTDIR)$(PREFIX)/share/man/man1/steppool.1'
	install -D -m 755 $(BINARY) '$(DESTDIR)$(PREFIX)/bin/steppool'

uninstall: ## Remove what install put there
	rm -f '$(DESTDIR)$(PREFIX)/bin/steppool' '$(DESTDIR)$(PREFIX)/share/man/man1/steppool.1'

dist: ## Pack the last commit as build/steppool-VERSION.tar.gz
	@mkdir -p build
	git archive --prefix=steppool-$(VERSION)/ -o build/steppool-$(VERSION).tar.gz HEAD

clean: ## Remove everything that was built
	rm -rf build

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-15s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build-packages: ## Only install the Debian packages that the build needs
	@$(NEED) $(BUILD_PACKAGES)

libraries:
	@pkg-config --exists $(LIBRARIES) libbsd 2>/dev/null && test -f '$(CHART_JS)' || { \
	  echo "Libraries are missing. On Debian, 'make run' installs them: $(BUILD_PACKAGES)" >&2; \
	  echo "Elsewhere, install their equivalents and set CHART_JS to Chart.js 3." >&2; exit 1; }

$(BINARY): $(BUILD)/obj/server/main.o $(LIBRARY)
	@echo "  LINK  $@"
	@$(LINK) $(TUNING) $^ $(LDLIBS) -o $@

$(MAN_PAGE): $(BINARY)
	@$(BINARY) help --roff >$@

$(LIBRARY): $(OBJECTS)
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c Makefile | libraries
	@echo "  CC    $<"
	@mkdir -p $(@D)
	@$(COMPILE) $(if $(filter tests/%,$<),,$(TUNING)) $< -o $@

$(BUILD)/obj/assets.o: .make/embed openapi.yaml $(WEB_FILES) $(EXAMPLES) \
                       $(wildcard $(CHART_JS)) | libraries
	@mkdir -p $(@D)
	@.make/embed openapi.yaml=openapi.yaml chart.js='$(CHART_JS)' \
	  $(foreach file,$(EXAMPLES),examples/$(notdir $(file))=$(file)) \
	  $(foreach file,$(WEB_FILES),$(file:server/web/%=%)=$(file)) >$(@:.o=.c)
	@$(COMPILE) $(@:.o=.c) -o $@

$(JAVA_CLIENT): $(shell find api/clients/java -name '*.java')
	@$(NEED) default-jdk-headless junit5
	@rm -rf build/java-client
	javac --release 17 -Xlint:all,-serial,-path $(if $(WERROR),-Werror) -cp $(JUNIT) \
	  -d build/java-client $^
	jar --create --file $@ -C build/java-client .

-include tests/tests.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
