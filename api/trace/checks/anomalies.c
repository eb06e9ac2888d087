#include "api/trace/checks/anomalies.h"

#include <assert.h>
#include <inttypes.h>

#include "api/base/clock.h"
#include "api/trace/endpoints.h"
#include "api/trace/formats/access_log.h"
#include "api/trace/sort.h"

static bool is_relative(int64_t at_micros) {
    return at_micros < (int64_t)FIRST_EPOCH_SECONDS * MICROS_PER_SECOND;
}

static bool check_start(const Layout *layout, const Row *row, TimedTask task, Problem *problem) {
    const Column *start = layout_stamp(layout);
    const Column *other = &layout->other_time;
    if (!other->present || !is_relative(task.at_micros)) {
        return true;
    }
    return problem_set(problem, PROBLEM_INVALID, "startColumn",
                       "Line %" PRIu64
                       ", column %zu (%s) holds no date or Unix time, so it may be a length of "
                       "time, and column %zu (%s) may be what places a task. Pass {{startColumn}} "
                       "to choose, or {{endColumn}} and {{durationColumn}}.",
                       row->line, start->index + 1, start->name, other->index + 1, other->name);
}

// How much of a task's length its two times may have lost to rounding.
static int64_t rounding_micros(int64_t start_micros, int64_t end_micros) {
    static const int64_t STEPS[] = {60 * MICROS_PER_SECOND, MICROS_PER_SECOND};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        if (start_micros % STEPS[i] == 0 && end_micros % STEPS[i] == 0) {
            return STEPS[i];
        }
    }
    return MICROS_PER_SECOND / 50; // some system clocks tick only every 16 ms
}

// A shorter duration is no contradiction: the task may have waited.
static bool check_duration(const Layout *layout, const Row *row, TimedTask task,
                           const TraceOptions *options, Problem *problem) {
    enum { WELL_ABOVE = 10 };
    Column end = layout->redundant_end;
    int64_t end_micros;
    if (!end.present || !layout->start.present ||
        column_read_time(&end, row, options, &end_micros) != CELL_OK ||
        end_micros < task.at_micros) {
        return true;
    }
    int64_t span_micros = end_micros - task.at_micros;
    if (task.duration_micros <=
        WELL_ABOVE * span_micros + rounding_micros(task.at_micros, end_micros)) {
        return true;
    }
    return problem_set(
        problem, PROBLEM_INVALID, "durationUnit",
        "Line %" PRIu64 ", column %zu (%s) reads as %.15g ms, but the task ends %.15g ms after it "
        "starts, by column %zu (%s). Pass the right {{durationUnit}}, or choose "
        "two columns: {{startColumn}}, and {{endColumn}} or {{durationColumn}}.",
        row->line, layout->duration.index + 1, layout->duration.name,
        (double)task.duration_micros / 1000, (double)span_micros / 1000, end.index + 1, end.name);
}

static bool looks_like_seconds(const Column *duration, const Row *row) {
    Slice cell = row_cell(row, duration->index);
    Decimal number;
    return duration->unit != UNIT_S && number_parse(cell, &number) && number.exponent == -3;
}

bool anomalies_check_first_task(Anomalies *anomalies, const Layout *layout, const Row *row,
                                TimedTask task, const TraceOptions *options, Problem *problem) {
    if (layout->format->syntax != SYNTAX_ACCESS_LOG) {
        if (!options->has_time_format && !check_start(layout, row, task, problem)) {
            return false;
        }
        return check_duration(layout, row, task, options, problem);
    }
    if (looks_like_seconds(&layout->duration, row)) {
        anomalies->seconds_line = row->line;
    }
    if (options->columns[ROLE_DURATION].length > 0) {
        return true;
    }
    if (access_log_may_end_in_size(layout, row)) {
        anomalies->size_line = row->line;
    } else if (access_log_may_end_in_sizes(row)) {
        anomalies->sizes_line = row->line;
    }
    return true;
}

// One run cut into pages goes on where it stopped; another run begins in the first one's first
// half.
static void check_join(Anomalies *anomalies, const TimedTask *tasks, size_t count) {
    if (anomalies->join_line == 0 || !is_relative(tasks[0].at_micros)) {
        return;
    }
    TimeRange before = sort_time_range(tasks, anomalies->tasks_before_join);
    int64_t middle_micros = before.first_micros + (before.last_micros - before.first_micros) / 2;
    for (size_t i = anomalies->tasks_before_join; i < count; i++) {
        anomalies->runs_overlap |= tasks[i].at_micros <= middle_micros;
    }
}

// Whether the times look a million times too far apart: tasks hardly ever run, or take very long.
static bool looks_stretched(const Layout *layout, const TimedTask *tasks, size_t count) {
    enum { MIN_SAMPLE_TASKS = 10 };
    const double least_likely_load = 1e-4;
    const double longest_likely_micros = 600.0 * MICROS_PER_SECOND;
    double total_micros = 0;
    for (size_t i = 0; i < count; i++) {
        total_micros += (double)packed_duration_micros(tasks[i]);
    }
    if (!layout->duration.present) {
        return total_micros > longest_likely_micros * (double)count;
    }
    TimeRange range = sort_time_range(tasks, count);
    return count >= MIN_SAMPLE_TASKS &&
           total_micros < least_likely_load * (double)(range.last_micros - range.first_micros);
}

// A clock that counts from a machine's start can pass for a Unix time in a longer unit. nanoTime
// looks like microseconds from the second week to the seventh, so those are always suspect.
static void check_epoch(Anomalies *anomalies, const Layout *layout, const TimedTask *tasks,
                        size_t count) {
    enum { FIRST_LIKELY_YEAR = 2000, LAST_LIKELY_YEAR = 2039 };
    const Column *stamp = layout_stamp(layout);
    Unit unit = stamp->unit_used;
    if (format_is_known(layout->format) || stamp->unit != UNIT_NONE || unit == UNIT_NONE ||
        unit == UNIT_NS) {
        return;
    }
    int year = date_year(tasks[0].at_micros);
    if (unit == UNIT_US || year < FIRST_LIKELY_YEAR || year > LAST_LIKELY_YEAR ||
        (unit == UNIT_MS && looks_stretched(layout, tasks, count))) {
        anomalies->suspect_epoch_year = year;
    }
}

static bool has_plain_time(const Layout *layout) {
    const char *name = layout_stamp(layout)->name;
    return !*name || column_name_parse(slice_of(name)).is_plain_time;
}

// A statistic, or Grafana's "Time".
static bool is_named_as_summary(const Layout *layout) {
    return layout->has_statistic || strcmp(layout_stamp(layout)->name, "Time") == 0;
}

static int64_t sample_micros(const Anomalies *anomalies, const Layout *layout) {
    bool is_general =
        !format_is_known(layout->format) && layout->format->syntax != SYNTAX_ACCESS_LOG;
    if (!is_general || !layout->duration.present) {
        return 0;
    }
    bool is_dated = layout_stamp(layout)->has_absolute_times && has_plain_time(layout);
    int64_t step_micros = spacing_step_micros(&anomalies->spacing, layout->has_statistic);
    if (step_micros < MICROS_PER_SECOND) { // as likely a load test at a constant rate
        return is_dated && is_named_as_summary(layout) ? step_micros : 0;
    }
    return is_dated || layout->has_statistic ? step_micros : 0;
}

// Tasks can be evenly spaced too, so it takes a second sign in the names.
static bool check_summary(const Anomalies *anomalies, const Layout *layout,
                          const TraceOptions *options, Problem *problem) {
    int64_t step_micros = anomalies->sample_micros;
    bool is_named =
        options->columns[ROLE_START].length > 0 || options->columns[ROLE_END].length > 0;
    if (step_micros == 0 || is_named || !is_named_as_summary(layout)) {
        return true;
    }
    return summary_explain(step_micros, problem);
}

// Other files may be sorted by their starts, so their order only counts against a guess.
static void check_order(Anomalies *anomalies, const Layout *layout, const TimedTask *tasks,
                        size_t count, const TraceOptions *options) {
    Syntax syntax = layout->format->syntax;
    bool is_guess = (syntax == SYNTAX_JSON || syntax == SYNTAX_PAIRS) &&
                    !format_is_known(layout->format) && options->stamp == STAMP_NOT_GIVEN &&
                    options->columns[ROLE_START].length == 0 && has_plain_time(layout);
    if (layout->duration.present && (syntax == SYNTAX_ACCESS_LOG || is_guess)) {
        anomalies->order = log_order_check(tasks, count, !layout->start.present);
    }
}

// A wrong unit is wrong by 1,000 times, which few requests survive unnoticed.
static void check_lengths(Anomalies *anomalies, const Layout *layout, const TimedTask *tasks,
                          size_t count, const TraceOptions *options) {
    enum { LEAST_TASKS = 10, SHORT_MICROS = 500, LONG_SECONDS = 10, MANY_THREADS = 500 };
    bool has_requests = layout->format->syntax == SYNTAX_ACCESS_LOG ||
                        (options->duration_unit != UNIT_NONE && layout->outcome.present &&
                         layout->endpoint.present);
    if (count < LEAST_TASKS || !has_requests || !layout->duration.present) {
        return;
    }
    double total_micros = 0;
    for (size_t i = 0; i < count; i++) {
        total_micros += (double)packed_duration_micros(tasks[i]);
    }
    TimeRange range = sort_time_range(tasks, count);
    double span_micros = (double)(range.last_micros - range.first_micros + MICROS_PER_SECOND);
    double mean_micros = total_micros / (double)count;
    anomalies->stamps = range;
    if (mean_micros > LONG_SECONDS * MICROS_PER_SECOND ||
        (mean_micros > MICROS_PER_SECOND &&
         (mean_micros > span_micros || total_micros > MANY_THREADS * span_micros))) {
        anomalies->lengths = LENGTHS_TOO_LONG;
    } else if (mean_micros < SHORT_MICROS && layout->duration.unit_used != UNIT_S) {
        anomalies->lengths = LENGTHS_TOO_SHORT;
    }
}

bool anomalies_check_all_tasks(Anomalies *anomalies, const Layout *layout, const TimedTask *tasks,
                               size_t count, const TraceOptions *options, Problem *problem) {
    assert(count > 0);
    check_join(anomalies, tasks, count);
    check_epoch(anomalies, layout, tasks, count);
    check_order(anomalies, layout, tasks, count, options);
    check_lengths(anomalies, layout, tasks, count, options);
    anomalies->sample_micros = sample_micros(anomalies, layout);
    return check_summary(anomalies, layout, options, problem);
}
