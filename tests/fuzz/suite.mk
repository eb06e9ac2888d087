# Each fuzz_NAME.c here is a libFuzzer target, with seeds in seeds/NAME/ and, if it helps, words in
# NAME.dict. What it learns, and any input that breaks it, goes to build/fuzz/NAME/. To repeat a
# failure, give that input to build/fuzz/fuzz_NAME.

FUZZ_NAMES   ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 60
FUZZ_RUNS    ?= 10000
FUZZ_SEED    ?= 1
FUZZERS      := $(FUZZ_NAMES:%=build/fuzz/fuzz_%)

SLOW_SUITES += test-fuzz

.PHONY: fuzz test-fuzz fuzzers

# $(call run_fuzzers,CORPUS,FLAGS)
define run_fuzzers
@for name in $(FUZZ_NAMES); do \
  work=build/fuzz/$$name; mkdir -p $$work/$(1); echo "  FUZZ  $$name"; \
  build/fuzz/fuzz_$$name $(2) -max_len=4096 -timeout=20 -artifact_prefix=$$work/ \
    $$(test ! -f tests/fuzz/$$name.dict || echo -dict=tests/fuzz/$$name.dict) \
    $$work/$(1) tests/fuzz/seeds/$$name >$$work/log 2>&1 || { tail -n 60 $$work/log; exit 1; }; \
  grep -a -e 'Seed:' -e DONE $$work/log; \
done
endef

fuzz: fuzzers ## Fuzz each target for FUZZ_SECONDS, going on from earlier runs
	$(call run_fuzzers,corpus,-max_total_time=$(FUZZ_SECONDS))

test-fuzz: fuzzers ## Fuzz each target briefly, from its seeds alone
	@rm -rf $(FUZZ_NAMES:%=build/fuzz/%/fresh)
	$(call run_fuzzers,fresh,-seed=$(FUZZ_SEED) -runs=$(FUZZ_RUNS))

fuzzers:
	@$(NEED) $(TEST_PACKAGES) clang libclang-rt-dev
	@$(MAKE) $(SUBMAKE) VARIANT=fuzz CC=clang $(FUZZERS)

ifeq ($(VARIANT),fuzz)
$(FUZZERS): build/fuzz/%: build/fuzz/obj/tests/fuzz/%.o $(TEST_LIBRARY) $(LIBRARY)
	@$(LINK) -fsanitize=fuzzer $^ $(TEST_LDLIBS) -o $@
endif
