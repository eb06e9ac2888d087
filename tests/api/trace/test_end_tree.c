// The tournament tree, against a search of all ends.
#include "api/trace/checks/end_tree.h"
#include "tests/support/suite.h"

enum { MOST_ENDS = 300, ACTIONS = 5000 };

static int64_t expected[MOST_ENDS];
static size_t count;

static int64_t take_soonest(void) {
    size_t soonest = 0;
    for (size_t i = 1; i < count; i++) {
        soonest = expected[i] < expected[soonest] ? i : soonest;
    }
    int64_t micros = expected[soonest];
    expected[soonest] = expected[--count];
    return micros;
}

// The first run has many equal ends, and the second has the whole range.
START_TEST(gives_the_soonest_end_as_it_grows) {
    uint64_t state = test_seed();
    Allocator allocator = allocator_system();
    EndTree tree = {0};
    count = 0;
    int64_t latest = _i == 0 ? 20 : END_TREE_NEVER - 1;
    for (int action = 0; action < ACTIONS || count > 0; action++) {
        bool adds = count == 0 || (count < MOST_ENDS && random_between(&state, 0, 4) < 3);
        if (adds && action < ACTIONS) {
            ck_assert(end_tree_reserve(&tree, &allocator));
            expected[count] = random_between(&state, 0, latest);
            end_tree_push(&tree, expected[count++]);
        } else {
            ck_assert_int_eq(end_tree_pop(&tree), take_soonest());
        }
        ck_assert_uint_eq(tree.count, count);
    }
    ck_assert_int_eq(end_tree_first(&tree), END_TREE_NEVER);
    end_tree_destroy(&tree, &allocator);
}

START_TEST(holds_its_most_ends) {
    Allocator allocator = allocator_system();
    EndTree tree = {0};
    for (int64_t i = 1; i <= END_TREE_MAX_COUNT; i++) {
        ck_assert(end_tree_reserve(&tree, &allocator));
        end_tree_push(&tree, END_TREE_NEVER - i);
    }
    for (int64_t i = END_TREE_MAX_COUNT; i > 0; i--) {
        ck_assert_int_eq(end_tree_pop(&tree), END_TREE_NEVER - i);
    }
    end_tree_destroy(&tree, &allocator);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("trace end tree", &tests);
    tcase_add_loop_test(tests, gives_the_soonest_end_as_it_grows, 0, 2);
    tcase_add_test(tests, holds_its_most_ends);
    return suite;
}
