// The set of names, against a plain list.
#include <string.h>

#include "core/executor/names.h"
#include "tests/support/failing_allocator.h"
#include "tests/support/suite.h"

enum { OPERATIONS = 5000 };

static char listed[OPERATIONS][NAME_SIZE];
static const char *homes[OPERATIONS];
static uint32_t listed_count;

static uint32_t find_listed(const char *text) {
    for (uint32_t i = 0; i < listed_count; i++) {
        if (strcmp(listed[i], text) == 0) {
            return i + 1;
        }
    }
    return 0;
}

// Names that repeat, begin with each other, and differ in one bit or only at their far end.
static void draw_name(uint64_t *state, char name[NAME_SIZE]) {
    static const char LETTERS[] = "abcA-";
    enum { VARIED = 4 };
    size_t stem = random_between(state, 0, 1) ? 0 : NAME_MAX_LENGTH - VARIED;
    size_t length = stem + (size_t)random_between(state, 1, VARIED);
    memset(name, 'a', stem);
    for (size_t i = stem; i < length; i++) {
        name[i] = LETTERS[random_between(state, 0, sizeof LETTERS - 2)];
    }
    name[length] = '\0';
}

static void intern_in_both(Names *names, FailingAllocator *memory, const char *name) {
    uint32_t known = find_listed(name);
    ck_assert_uint_eq(names_find(names, name), known);
    uint32_t number = names_intern(names, &memory->allocator, name);
    if (known == 0 && !memory->has_failed) {
        memcpy(listed[listed_count], name, NAME_SIZE);
        known = ++listed_count;
        homes[known - 1] = names_text(names, known);
    }
    ck_assert_uint_eq(number, known);
}

START_TEST(names_agree_with_a_list_through_truncation_and_lack_of_memory) {
    uint64_t state = test_seed() + (uint64_t)_i;
    FailingAllocator memory;
    failing_allocator_init(&memory);
    Names names = {0};
    listed_count = 0;
    for (int i = 0; i < OPERATIONS; i++) {
        char name[NAME_SIZE] = "";
        draw_name(&state, name);
        fail_allocation(&memory, random_between(&state, 0, 1), true);
        intern_in_both(&names, &memory, name);
        if (random_between(&state, 0, 300) == 0) {
            listed_count = (uint32_t)random_between(&state, 0, listed_count);
            names_truncate(&names, &memory.allocator, listed_count);
        }
    }
    ck_assert_uint_eq(names.by_number.count, listed_count);
    for (uint32_t number = 1; number <= listed_count; number++) {
        ck_assert_ptr_eq(names_text(&names, number), homes[number - 1]);
        ck_assert_str_eq(names_text(&names, number), listed[number - 1]);
        ck_assert_uint_eq(names_find(&names, listed[number - 1]), number);
    }
    ck_assert_uint_eq(names_find(&names, ""), 0);
    ck_assert_uint_eq(names_find(&names, "a\xE9"), 0);
    names_destroy(&names, &memory.allocator);
    ck_assert_uint_eq(memory.bytes, 0);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("names", &tests);
    tcase_add_loop_test(tests, names_agree_with_a_list_through_truncation_and_lack_of_memory, 0, 8);
    return suite;
}
