#include "api/trace/checks/summary.h"

#include <inttypes.h>

#include "api/base/clock.h"
#include "api/trace/formats/format.h"

enum { JITTER_MICROS = 20000 }; // of a timer that takes samples
enum { LEAST_STEP_MICROS = 100000 };

static void follow_grid(Spacing *spacing, int64_t gap_micros) {
    if (spacing->grid_micros > 0 && spacing->grid_micros < LEAST_STEP_MICROS) {
        return;
    }
    while (gap_micros > 0) {
        int64_t rest = spacing->grid_micros % gap_micros;
        spacing->grid_micros = gap_micros;
        gap_micros = rest;
    }
}

void spacing_add(Spacing *spacing, int64_t at_micros) {
    int64_t gap_micros = imaxabs(at_micros - spacing->last_micros);
    int64_t whole_micros =
        (gap_micros + MICROS_PER_SECOND / 2) / MICROS_PER_SECOND * MICROS_PER_SECOND;
    gap_micros = whole_micros > 0 && imaxabs(gap_micros - whole_micros) <= JITTER_MICROS
                     ? whole_micros
                     : gap_micros;
    spacing->last_micros = at_micros;
    bool is_first = spacing->times++ == 0;
    if (is_first || at_micros < spacing->earliest_micros) {
        spacing->earliest_micros = at_micros;
    }
    if (is_first || at_micros > spacing->latest_micros) {
        spacing->latest_micros = at_micros;
    }
    if (is_first || gap_micros == 0) {
        spacing->rows++;
        return;
    }
    spacing->equal_groups += spacing->rows == spacing->rows_before;
    spacing->rows_before = spacing->rows;
    spacing->rows = 1;
    follow_grid(spacing, gap_micros);
    if (gap_micros == spacing->gap_micros && gap_micros % MICROS_PER_SECOND == 0) {
        spacing->step_micros = gap_micros;
        spacing->repeats++;
    }
    spacing->gap_micros = gap_micros;
    spacing->gaps++;
}

// Samples in any order, with holes. Tasks with rounded stamps that filled so many of the steps
// would share some, though a short log in whole seconds may not.
static bool fills_grid(const Spacing *spacing) {
    enum { LEAST_TIMES = 20, MOST_STEPS_A_TIME = 3 };
    int64_t grid_micros = spacing->grid_micros;
    if (grid_micros < LEAST_STEP_MICROS || grid_micros == MICROS_PER_SECOND ||
        spacing->times < LEAST_TIMES || spacing->gaps + 1 < spacing->times) {
        return false;
    }
    int64_t span_micros = spacing->latest_micros - spacing->earliest_micros;
    size_t steps = (size_t)((span_micros + grid_micros / 2) / grid_micros) + 1;
    return spacing->times <= steps && steps <= MOST_STEPS_A_TIME * spacing->times;
}

// Each time has a row for each series, whereas the number of tasks at a rounded stamp varies.
static bool has_equal_groups(const Spacing *spacing) {
    enum { LEAST_GROUPS = 10 };
    return spacing->equal_groups >= LEAST_GROUPS && 10 * spacing->equal_groups >= 9 * spacing->gaps;
}

// A busy log that is stamped in whole seconds shares its times too, at a step of one second.
int64_t spacing_step_micros(const Spacing *spacing, bool may_share) {
    enum { MIN_REPEATS = 4 };
    const double least_share = 0.75; // a missing sample, or the next series, breaks two repeats
    bool shares =
        (may_share || has_equal_groups(spacing)) && spacing->step_micros > MICROS_PER_SECOND;
    size_t gaps = shares ? spacing->gaps : spacing->times - 1;
    bool is_even = spacing->repeats >= MIN_REPEATS &&
                   (double)spacing->repeats >= least_share * (double)(gaps - 1);
    if (is_even) {
        return spacing->step_micros;
    }
    return fills_grid(spacing) ? spacing->grid_micros : 0;
}

static bool is_statistic(Slice word) {
    static const char *const WORDS[] = {
        "rps", "qps", "tps", "rpm",     "rate",  "throughput", "per", "avg",       "mean",
        "p50", "p90", "p95", "average", "count", "median",     "p99", "percentile"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (slice_is(word, WORDS[i])) {
            return true;
        }
    }
    return false;
}

static bool names_statistic(Slice name) {
    for (size_t begin = 0, end = 0; end <= name.length; end++) {
        if (end < name.length &&
            (ascii_is_letter(name.text[end]) || ascii_is_digit(name.text[end]))) {
            continue;
        }
        Slice word = {name.text + begin, end - begin};
        bool is_rate = begin > 0 && name.text[begin - 1] == '/' && number_unit_named(word);
        if (is_rate || is_statistic(word)) {
            return true;
        }
        begin = end + 1;
    }
    return false;
}

bool summary_has_statistic(const Row *names) {
    for (size_t i = 0; i < names->count && i < MAX_ROW_CELLS; i++) {
        if (names_statistic(row_cell(names, i))) {
            return true;
        }
    }
    return false;
}

bool summary_explain(int64_t step_micros, Problem *problem) {
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       "The trace is a summary: evenly spaced samples of a metric, one every %.15g"
                       " s, as Grafana and Prometheus export them." SEND_REQUESTS
                       " If each row really is one task, name its {{startColumn}} and "
                       "{{durationColumn}}.",
                       (double)step_micros / MICROS_PER_SECOND);
}
