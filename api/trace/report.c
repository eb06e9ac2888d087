// What a reply says about how its trace was read.
#include <inttypes.h>
#include <stdio.h>

#include "api/base/clock.h"
#include "api/base/json_writer.h"
#include "api/base/warnings.h"
#include "api/trace/reader.h"

enum { WORD_SIZE = 40 };

#define IF_BURSTS_ARE_REAL                                                                         \
    "If the bursts are real, as with batches that cron starts, pass spread=false"

static const char *const FORMAT_NAMES[] = {
    [FORMAT_TABLE] = "TABLE",
    [FORMAT_JMETER] = "JMETER",
    [FORMAT_K6] = "K6",
    [FORMAT_HEY] = "HEY",
    [FORMAT_AZURE_FUNCTIONS] = "AZURE_FUNCTIONS",
    [FORMAT_ACCESS_LOG] = "ACCESS_LOG",
};

static void put_column(Buffer *out, const char *key, const Column *column) {
    char position[WORD_SIZE];
    snprintf(position, sizeof position, "%zu", column->index + 1);
    if (column->present) {
        json_write_string(out, key, *column->name ? column->name : position);
    } else {
        json_write_null(out, key);
    }
}

void trace_render_source(const TraceReader *reader, Buffer *out) {
    const Collector *collector = &reader->collector;
    const Layout *layout = &collector->layout;
    json_begin_object(out, "source");
    json_write_name(out, "format", FORMAT_NAMES[layout->format]);
    put_column(out, "startColumn", &layout->start);
    put_column(out, "endColumn", &layout->end);
    put_column(out, "durationColumn", &layout->duration);
    json_write_name(out, "timeUnit", unit_symbol(layout_stamp(layout)->unit_used));
    json_write_name(out, "durationUnit", unit_symbol(layout->duration.unit_used));
    json_write_int(
        out, "rows",
        (int64_t)(collector->tasks.count + collector->filtered_rows + collector->skipped_rows));
    json_write_int(out, "filteredRows", (int64_t)collector->filtered_rows);
    json_write_int(out, "skippedRows", (int64_t)collector->skipped_rows);
    json_write_int(out, "failedRows", (int64_t)collector->failed_rows);
    json_end_object(out);
}

static void warn_of_scattering(const Arrangement *arrangement, Warnings *warnings) {
    int64_t seconds = arrangement->coarseness.scattered_micros / MICROS_PER_SECOND;
    char multiple[WORD_SIZE];
    snprintf(multiple, sizeof multiple, "%" PRId64 "-second step", seconds);
    const char *step = seconds == 1 ? "second" : seconds == 60 ? "minute" : multiple;
    warnings_add(
        warnings, "COARSE_TIMESTAMPS",
        "The timestamps are whole %ss that several tasks share, which would fake a burst each %s. "
        "All %zu tasks were scattered at random within their %s, so real bursts shorter than that "
        "are lost. Record finer times. " IF_BURSTS_ARE_REAL " to keep them as written.",
        step, step, arrangement->count, step);
}

static void warn_if_coarse(const Arrangement *arrangement, Warnings *warnings) {
    const Coarseness *coarseness = &arrangement->coarseness;
    if (coarseness->scattered_micros > 0) {
        warn_of_scattering(arrangement, warnings);
    }
    if (coarseness->burst_micros > 0) {
        warnings_add(
            warnings, "COARSE_TIMESTAMPS",
            "Tasks share timestamps that are all a multiple of %.15g s apart, and were not "
            "scattered that widely. If the times were rounded to that step, it fakes bursts and "
            "overstates the threads needed: record finer times. " IF_BURSTS_ARE_REAL ".",
            (double)coarseness->burst_micros / MICROS_PER_SECOND);
    }
    if (coarseness->whole_stamps > 0) {
        warnings_add(
            warnings, "COARSE_TIMESTAMPS",
            "%zu of %zu timestamps are whole seconds, and tasks share them. As the others are "
            "finer, none was scattered, which may fake a burst each second and overstate the "
            "threads needed. Record finer times, or round the others too. " IF_BURSTS_ARE_REAL ".",
            coarseness->whole_stamps, arrangement->count);
    }
    if (arrangement->timeless_tasks > 0) {
        warnings_add(
            warnings, "COARSE_TIMESTAMPS",
            "The durations are whole seconds, and %zu of %zu are 0. That may hide much of the "
            "work, and so understate the threads needed. Record finer durations.",
            arrangement->timeless_tasks, arrangement->count);
    }
}

static void warn_if_skipped(const Collector *collector, Warnings *warnings) {
    if (collector->skipped_rows == 0) {
        return;
    }
    const char *cause = collector->first_skipped.detail;
    const char *advice = strstr(cause, " Correct it, or pass skipBadRows"); // already taken
    uint64_t rows = collector->skipped_rows + collector->tasks.count;
    warnings_add(
        warnings, "SKIPPED_ROWS",
        "%" PRIu64 " of %" PRIu64
        " rows (%.3g%%) could not be read and were skipped. Their load is missing, which may "
        "understate the threads needed. The first: %.*s",
        collector->skipped_rows, rows, 100 * (double)collector->skipped_rows / (double)rows,
        (int)(advice ? (size_t)(advice - cause) : strlen(cause)), cause);
}

static void warn_if_rows_are_doubtful(const Collector *collector, Warnings *warnings) {
    const Doubts *doubts = &collector->doubts;
    if (doubts->sizes_line > 0) {
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "Line %" PRIu64
            " ends in two whole numbers, and the last was taken as the duration. In Apache's "
            "combinedio format they are bytes received and sent, and there is no duration: "
            "add %%D at the end. If one is the duration, pass its position as durationColumn.",
            doubts->sizes_line);
    }
    if (doubts->seconds_line > 0) {
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "The duration in line %" PRIu64
            " has three decimals, as nginx writes seconds. If this is its $request_time, the "
            "durations were read at least 1,000 times too short: pass durationUnit=s.",
            doubts->seconds_line);
    }
    if (doubts->transaction_rows > 0 && doubts->transaction_rows < collector->tasks.count) {
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "%zu of %zu tasks are rows of JMeter's transaction controllers. If their requests "
            "have rows too, that work counts twice. Leave one kind out of the file, or choose "
            "rows with where=column:value.",
            doubts->transaction_rows, collector->tasks.count);
    }
    if (doubts->runs_overlap) {
        warnings_add(warnings, "DOUBTFUL_TRACE",
                     "Line %" PRIu64 " repeats the header after %zu of %zu tasks, and the relative "
                     "times begin again, so the runs were laid over each other and "
                     "their loads add up. Unless they ran at once, send one at a time.",
                     doubts->join_line, doubts->tasks_before_join, collector->tasks.count);
    }
}

static void warn_if_times_are_doubtful(const Collector *collector, Warnings *warnings) {
    const Doubts *doubts = &collector->doubts;
    const Column *stamp = layout_stamp(&collector->layout);
    const char *cycle = collector->options->time_format.cycle.name;
    if (doubts->doubtful_epoch_year > 0) {
        const char *unit = unit_symbol(stamp->unit_used);
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "The times in column %zu have no unit. By their size they were read as Unix times in "
            "%s, from the year %d. System.nanoTime() and other clocks that count from a machine's "
            "start give such numbers too, which then read at least 1,000 times too far apart. "
            "Pass timeUnit=ns for nanoTime, or timeUnit=%s if the reading is right.",
            stamp->index + 1, unit, doubts->doubtful_epoch_year, unit);
    }
    if (doubts->rollover == ROLLOVER_FOLLOWED) {
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "timeFormat does not say which %s a time is in, and the times cross from one into the "
            "next. Each row was put in the %s that brings it nearest to the row before. If that "
            "is wrong, record whole dates.",
            cycle, cycle);
    } else if (doubts->rollover == ROLLOVER_UNCLEAR) {
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "timeFormat does not say which %s a time is in, and the times jump too far between "
            "rows to show it, so all were put in the same %s. If they are from several, their "
            "order is wrong and their loads may add up: record whole dates.",
            cycle, cycle);
    }
}

void trace_render_warnings(const TraceReader *reader, Warnings *warnings) {
    const Collector *collector = &reader->collector;
    const Layout *layout = &collector->layout;
    if (layout->has_latencies) {
        warnings_add(warnings, "DURATIONS_INCLUDE_WAIT",
                     "These durations are latencies that a client saw. They include network time "
                     "and any wait in the server's queue, so they overstate the threads needed. "
                     "And a closed-loop tester, whose users each wait for their reply, never sends "
                     "more at once than it has users; real traffic may.");
    } else if (!layout->duration.present &&
               read_heading(slice_of(layout->start.name)).is_submission) {
        warnings_add(
            warnings, "DURATIONS_INCLUDE_WAIT",
            "Each duration is the time from \"%s\" to the task's end. That includes any wait "
            "in the old queue, so it overstates the threads needed. Record how long each task "
            "ran, and pass that as durationColumn.",
            layout->start.name);
    }
    if (collector->failed_rows > 0) {
        warnings_add(warnings, "FAILED_ROWS",
                     "%" PRIu64
                     " of %zu tasks are requests that failed. They are included, though a "
                     "quick error or a timeout may take a very different time from real work. "
                     "where=column:value can leave them out.",
                     collector->failed_rows, collector->tasks.count);
    }
    warn_if_skipped(collector, warnings);
    warn_if_rows_are_doubtful(collector, warnings);
    warn_if_times_are_doubtful(collector, warnings);
    warn_if_coarse(&reader->arrangement, warnings);
}
