// The timing wheel, against a search of all timers.
#include "core/scenario/engine/timer_wheel.h"
#include "tests/support/suite.h"

enum {
    KINDS = 1 << TIMER_KIND_BITS,
    TIMERS = 200,
    ACTIONS = 20000,
    LOWEST_DIGIT = (1 << WHEEL_DIGIT_BITS) - 1
};

static const int64_t LAST_KEY = (INT64_C(1) << TIMER_KEY_BITS) - 1;

static TimerWheel wheel;
static Timer timers[TIMERS];
static struct {
    int64_t key;
    int set_at; // 0 unless it is pending
} expected[TIMERS];

static int first_expected(void) {
    int first = -1;
    for (int i = 0; i < TIMERS; i++) {
        if (expected[i].set_at > 0 && (first < 0 || expected[i].key < expected[first].key ||
                                       (expected[i].key == expected[first].key &&
                                        expected[i].set_at < expected[first].set_at))) {
            first = i;
        }
    }
    return first;
}

// Returns false if none is pending up to the limit.
static bool take_and_check(int64_t *last_key, int64_t limit) {
    int first = first_expected();
    first = first >= 0 && expected[first].key <= limit ? first : -1;
    Timer *timer = timer_wheel_take(&wheel, (uint64_t)limit);
    ck_assert_int_eq(timer ? timer - timers : -1, first);
    if (!timer) {
        *last_key = limit;
        return false;
    }
    *last_key = expected[first].key;
    ck_assert(timer_key(timer) == (uint64_t)*last_key &&
              timer_kind(timer) == (unsigned)first % KINDS);
    ck_assert(!timer_is_pending(timer));
    expected[first].set_at = 0;
    return true;
}

// Some are equal to a key that was set long before, and some are lower than the last one taken.
static int64_t random_key(uint64_t *state, int64_t last_key, int most_bits) {
    int64_t lowest = last_key & ~(int64_t)LOWEST_DIGIT;
    int64_t span = INT64_C(1) << random_between(state, 0, most_bits);
    int64_t key = random_between(state, 0, 3) == 0
                      ? expected[random_between(state, 0, TIMERS - 1)].key
                      : lowest + random_between(state, 0, span);
    return key < lowest ? lowest : key > LAST_KEY ? LAST_KEY : key;
}

// Each run of the loop reaches one more level.
START_TEST(takes_by_key_and_then_in_the_order_of_setting) {
    uint64_t state = test_seed();
    int64_t last_key = 0;
    timer_wheel_init(&wheel);
    for (int action = 1; action <= ACTIONS; action++) {
        int64_t i = random_between(&state, 0, TIMERS - 1);
        int64_t choice = random_between(&state, 0, 9);
        int64_t key = random_key(&state, last_key, (_i + 1) * WHEEL_DIGIT_BITS - 2);
        if (choice < 6) {
            timer_wheel_cancel(&wheel, &timers[i]);
            expected[i].key = key;
            expected[i].set_at = action;
            timer_wheel_set(&wheel, &timers[i], (uint64_t)expected[i].key, (uint8_t)(i % KINDS));
        } else if (choice < 7) {
            expected[i].set_at = 0;
            timer_wheel_cancel(&wheel, &timers[i]);
        } else {
            take_and_check(&last_key, key);
        }
        ck_assert(timer_is_pending(&timers[i]) == (expected[i].set_at > 0));
    }
    while (take_and_check(&last_key, LAST_KEY)) {
    }
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("scenario/timer_wheel", &tests);
    tcase_add_loop_test(tests, takes_by_key_and_then_in_the_order_of_setting, 0, WHEEL_LEVELS);
    return suite;
}
