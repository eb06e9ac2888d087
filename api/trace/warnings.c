#include "api/trace/warnings.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "api/base/clock.h"

enum { WORD_SIZE = 40 };

#define IF_BURSTS_ARE_REAL                                                                         \
    "If the bursts are real, as with batches that cron starts, pass {{spread=false}}"

static void warn_of_scattering(const Normalization *normalization, Warnings *warnings) {
    int64_t seconds = normalization->resolution.scattered_micros / MICROS_PER_SECOND;
    char multiple[WORD_SIZE];
    snprintf(multiple, sizeof multiple, "%" PRId64 "-second step", seconds);
    const char *step = seconds == 1 ? "second" : seconds == 60 ? "minute" : multiple;
    warnings_add(warnings, "COARSE_TIMESTAMPS",
                 "The timestamps are whole %ss that several tasks share, which would fake a burst "
                 "each %s. All %zu tasks were scattered at random within their %s, so real bursts "
                 "shorter than that are lost, and it cannot be told whether the recorded pool was "
                 "full. Record finer times. " IF_BURSTS_ARE_REAL " to keep them as written.",
                 step, step, normalization->count, step);
}

static void warn_if_coarse(const Normalization *normalization, Warnings *warnings) {
    const Resolution *resolution = &normalization->resolution;
    if (resolution->scattered_micros > 0) {
        warn_of_scattering(normalization, warnings);
    }
    if (resolution->burst_micros > 0) {
        warnings_add(
            warnings, "COARSE_TIMESTAMPS",
            "Tasks share timestamps that are all a multiple of %.15g s apart, and were not "
            "scattered that widely. If the times were rounded to that step, it fakes bursts and "
            "overstates the threads needed: record finer times. " IF_BURSTS_ARE_REAL ".",
            (double)resolution->burst_micros / MICROS_PER_SECOND);
    }
    if (resolution->whole_stamps > 0) {
        warnings_add(
            warnings, "COARSE_TIMESTAMPS",
            "%zu of %zu timestamps are whole seconds, and tasks share them. As the others are "
            "finer, none was scattered, which may fake a burst each second and overstate the "
            "threads needed. Record finer times, or round the others too. " IF_BURSTS_ARE_REAL ".",
            resolution->whole_stamps, normalization->count);
    }
    if (normalization->zero_durations > 0) {
        warnings_add(warnings, "COARSE_TIMESTAMPS",
                     "The durations are whole seconds, and %zu of %zu are 0. That may hide much of "
                     "the work, and so understate the threads needed. Record finer durations.",
                     normalization->zero_durations, normalization->count);
    }
}

static void warn_if_load_is_missing(const RowParser *parser, Warnings *warnings) {
    const Layout *layout = &parser->layout;
    if (parser->unanswered_rows > 0) {
        warnings_add(warnings, "SKIPPED_ROWS",
                     "%" PRIu64
                     " requests got no answer from a server, so the log has no duration for "
                     "them. Any that timed out did hold a thread, and their load is missing.",
                     parser->unanswered_rows);
    }
    if (parser->anomalies.other_records > 0 && !format_is_known(layout->format)) {
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "%" PRIu64 " records have no \"%s\", and were left out as other messages; %zu have it. "
            "If requests give their duration under another name, pass that as {{durationColumn}}.",
            parser->anomalies.other_records, layout_length(layout)->name, parser->tasks.count);
    }
}

static void warn_if_sampled(const Layout *layout, Warnings *warnings) {
    if (layout->has_spans && !layout->filter.present) {
        warnings_add(warnings, "DOUBTFUL_TRACE",
                     "The rows seem to be spans, and each was taken as a task. A request's calls "
                     "have spans too, so its work may count several times. Keep one service's "
                     "SERVER spans with {{where=column:value}}, or export them as OTLP.");
    }
    if (layout->has_sample_rate) {
        warnings_add(warnings, "MAY_BE_SAMPLED",
                     "The rows have an itemCount or a sampleRate, but each was taken as one task. "
                     "If each stands for ten requests, pass {{loadFactor=10}}.");
    } else if (layout->format->syntax == SYNTAX_SPANS || layout->has_spans) {
        warnings_add(
            warnings, "MAY_BE_SAMPLED",
            "Tracing often keeps only some requests, and an export may have only some of those. "
            "Then the pool needs more threads than this. Compare the rate with the server's "
            "own; if one request in ten is here, pass {{loadFactor=10}}.");
    }
}

static void warn_if_skipped(const RowParser *parser, Warnings *warnings) {
    if (parser->skipped_rows == 0) {
        return;
    }
    uint64_t rows = parser->skipped_rows + parser->tasks.count;
    warnings_add(warnings, "SKIPPED_ROWS",
                 "%" PRIu64 " of %" PRIu64
                 " rows (%.3g%%) could not be read and were skipped. Their load is missing, which "
                 "may understate the threads needed. The first: ",
                 parser->skipped_rows, rows, 100 * (double)parser->skipped_rows / (double)rows);
    warnings_append_message(warnings, problem_cause(&parser->first_skipped));
}

static void warn_if_rows_are_suspect(const RowParser *parser, Warnings *warnings) {
    const Anomalies *anomalies = &parser->anomalies;
    if (anomalies->sizes_line > 0) {
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "Line %" PRIu64
            " ends in two whole numbers, and the last was taken as the duration. In Apache's "
            "combinedio format they are bytes received and sent, and there is no duration: add %%D "
            "at the end. If one is the duration, pass its position as {{durationColumn}}.",
            anomalies->sizes_line);
        warnings_undermine_answer(warnings,
                                  "the trace's last number may be a size, and no duration");
    }
    if (anomalies->size_line > 0) {
        warnings_add(warnings, "DOUBTFUL_TRACE",
                     "Line %" PRIu64
                     " ends in one whole number after the status, which was taken as the duration. "
                     "Many logs have the reply's size there. If it is the duration, pass its "
                     "position as {{durationColumn}}.",
                     anomalies->size_line);
        warnings_undermine_answer(warnings,
                                  "the trace's last number may be a size, and no duration");
    }
    if (anomalies->sample_micros > 0) {
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "The rows are evenly spaced, one every %.15g s, as samples of a metric are. Each was "
            "taken as one task. If each stands for many requests, the answer is far too low.",
            (double)anomalies->sample_micros / MICROS_PER_SECOND);
    }
    if (anomalies->seconds_line > 0) {
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "The duration in line %" PRIu64
            " has three decimals, as nginx writes seconds. If this is its $request_time, the "
            "durations were read at least 1,000 times too short: pass {{durationUnit=s}}.",
            anomalies->seconds_line);
        warnings_undermine_answer(warnings, "the trace's durations look like seconds");
    }
    if (anomalies->transaction_rows > 0 && anomalies->transaction_rows < parser->tasks.count) {
        warnings_add(warnings, "DOUBTFUL_TRACE",
                     "%zu of %zu tasks are rows of JMeter's transaction controllers. If their "
                     "requests have rows too, that work counts twice. Save threadName and "
                     "IdleTime, which show that, or choose rows with {{where=column:value}}.",
                     anomalies->transaction_rows, parser->tasks.count);
    }
    if (anomalies->runs_overlap) {
        warnings_add(warnings, "DOUBTFUL_TRACE",
                     "Line %" PRIu64
                     " repeats the header after %zu of %zu tasks, and the relative times begin "
                     "again, so the runs were laid over each other and their loads add up. Unless "
                     "they ran at once, send one at a time.",
                     anomalies->join_line, anomalies->tasks_before_join, parser->tasks.count);
    }
}

static void warn_of_order(const RowParser *parser, Warnings *warnings) {
    const LogOrder *order = &parser->anomalies.order;
    warnings_add(
        warnings, "DOUBTFUL_TRACE",
        "A log's lines are written as requests end, but as read, %zu of %zu end before the "
        "line above.",
        order->early_ends, parser->tasks.count);
    warnings_undermine_answer(warnings,
                              order->fits_shorter_unit
                                  ? "the order of the trace's lines suggests a wrong unit or stamp"
                                  : "the order of the trace's lines suggests a wrong stamp");
    if (order->fits_other_stamp && parser->layout.start.present) {
        warnings_append(warnings, " They would be in order if the times were ends. Unless the file "
                                  "was sorted, pass {{stamp=END}}.");
    } else if (!parser->layout.start.present) {
        warnings_append(
            warnings,
            " They would be in order if the times were starts, as in Apache, and in Tomcat "
            "10.1.47 to 10.1.50 and 11.0.12 to 11.0.16: pass {{stamp=START}}.");
    }
    if (order->fits_shorter_unit && parser->layout.start.present) {
        warnings_append(warnings,
                        " They would %sbe in order if the durations were 1,000 times "
                        "shorter: check {{durationUnit}}.",
                        order->fits_other_stamp ? "also " : "");
    }
}

static void warn_if_options_are_suspect(const RowParser *parser, Warnings *warnings) {
    const Anomalies *anomalies = &parser->anomalies;
    double mean_millis = parser->total_micros / (double)parser->tasks.count / 1000;
    if (anomalies->lengths == LENGTHS_TOO_LONG) {
        TimeRange range = anomalies->stamps;
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "As read, the requests take %.1f s on average, in a log that covers %.1f s. If the "
            "durations are microseconds, as %%D is in Apache and since Tomcat 10 and Spring Boot "
            "3, "
            "the answer is far too high: pass {{durationUnit=us}}. If they are milliseconds, "
            "pass {{durationUnit=ms}}.",
            mean_millis / 1000,
            (double)(range.last_micros - range.first_micros) / MICROS_PER_SECOND);
        warnings_undermine_answer(warnings, "the trace's durations look too long for their unit");
    } else if (anomalies->lengths == LENGTHS_TOO_SHORT) {
        warnings_add(warnings, "DOUBTFUL_TRACE",
                     "As read, the requests take only %.3g ms on average. If the durations are "
                     "milliseconds, "
                     "as %%D is up to Tomcat 9, or seconds, the answer is far too low: check "
                     "{{durationUnit}}.",
                     mean_millis);
        warnings_undermine_answer(warnings, "the trace's durations look too short for their unit");
    }
    if (anomalies->order.fits_other_stamp || anomalies->order.fits_shorter_unit) {
        warn_of_order(parser, warnings);
    }
}

static void warn_if_times_are_suspect(const RowParser *parser, Warnings *warnings) {
    const Anomalies *anomalies = &parser->anomalies;
    const Column *stamp = layout_stamp(&parser->layout);
    const char *cycle = parser->options->time_format.cycle.name;
    if (anomalies->suspect_epoch_year > 0) {
        const char *unit = number_unit_symbol(stamp->unit_used);
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "The times in column %zu have no unit. By their size they were read as Unix times in "
            "%s, from the year %d. System.nanoTime() and other clocks that count from a machine's "
            "start give such numbers too, which then read at least 1,000 times too far apart. Pass "
            "{{timeUnit=ns}} for nanoTime, or {{timeUnit=%s}} if the reading is right.",
            stamp->index + 1, unit, anomalies->suspect_epoch_year, unit);
        warnings_undermine_answer(warnings, "the unit of the trace's times is a guess");
    }
    if (anomalies->rollover == ROLLOVER_FOLLOWED) {
        warnings_add(warnings, "DOUBTFUL_TRACE",
                     "{{timeFormat}} does not say which %s a time is in, and the times cross from "
                     "one into the next. Each row was put in the %s that brings it nearest to the "
                     "row before. If that is wrong, record whole dates.",
                     cycle, cycle);
    } else if (anomalies->rollover == ROLLOVER_UNCLEAR) {
        warnings_add(
            warnings, "DOUBTFUL_TRACE",
            "{{timeFormat}} does not say which %s a time is in, and the times jump too far between "
            "rows to show it, so all were put in the same %s. If they are from several, their "
            "order is wrong and their loads may add up: record whole dates.",
            cycle, cycle);
    }
}

static void warn_if_waits_are_included(const RowParser *parser, Warnings *warnings) {
    const Layout *layout = &parser->layout;
    if (layout->has_latencies && layout->format->observer == SEEN_BY_PROXY) {
        warnings_add(
            warnings, "DURATIONS_INCLUDE_WAIT",
            "These durations were measured in front of the pool. They include any wait in its "
            "queue, and may include slow clients, so they overstate the threads needed. If the "
            "requests went to several servers, the answer is for all of them together.");
    } else if (layout->has_latencies) {
        warnings_add(warnings, "DURATIONS_INCLUDE_WAIT",
                     "These durations are latencies that a client saw. They include network time "
                     "and any wait in the server's queue, so they overstate the threads needed. "
                     "And a closed-loop tester, whose users each wait for their reply, never sends "
                     "more at once than it has users; real traffic may.");
    } else if (!layout->duration.present &&
               column_name_parse(slice_of(layout->start.name)).is_submission) {
        warnings_add(warnings, "DURATIONS_INCLUDE_WAIT",
                     "Each duration is the time from \"%s\" to the task's end. That includes any "
                     "wait in the old queue, so it overstates the threads needed. Record how long "
                     "each task ran, and pass that as {{durationColumn}}.",
                     layout->start.name);
    }
}

static void warn_if_failed(const RowParser *parser, Warnings *warnings) {
    if (parser->failed_rows > 0) {
        warnings_add(warnings, "FAILED_ROWS",
                     "%" PRIu64 " of %zu tasks are requests that failed. They are included, though "
                     "a quick error or a timeout may take a very different time from "
                     "real work. {{where=column:value}} can leave them out.",
                     parser->failed_rows, parser->tasks.count);
    }
}

void trace_warnings_add(Warnings *warnings, const RowParser *parser,
                        const Normalization *normalization) {
    assert(parser->tasks.count > 0);
    warn_if_waits_are_included(parser, warnings);
    warn_if_failed(parser, warnings);
    warn_if_skipped(parser, warnings);
    warn_if_load_is_missing(parser, warnings);
    warn_if_sampled(&parser->layout, warnings);
    warn_if_options_are_suspect(parser, warnings);
    warn_if_rows_are_suspect(parser, warnings);
    warn_if_times_are_suspect(parser, warnings);
    warn_if_coarse(normalization, warnings);
}
