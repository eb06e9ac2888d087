#include "api/study/pool/report.h"

#include "api/base/json_writer.h"
#include "api/study/pool/advice.h"
#include "api/study/pool/choice.h"
#include "api/study/pool/metrics.h"
#include "api/study/pool/summary.h"
#include "api/study/pool/warnings.h"

static void write_workload(Buffer *out, const Plan *plan) {
    const Demand *demand = &plan->study.demand;
    json_begin_object(out, "workload");
    json_write_int(out, "tasks", demand->tasks);
    json_write_real(out, "spanMillis", to_millis(demand->span_micros));
    json_write_real(out, "totalDurationMillis", (double)demand->duration_micros / 1000);
    json_write_real(out, "offeredLoad", demand_offered_load(demand));
    json_write_int(out, "peakConcurrency", demand->peak_concurrency);
    if (plan->trace) {
        trace_write_endpoints(plan->trace, out);
        trace_write_source(plan->trace, out);
    }
    json_end_object(out);
}

static void write_metrics(Buffer *out, const Metrics *metrics) {
    for (size_t i = 0; i < metrics->count; i++) {
        const Metric *metric = &metrics->items[i];
        if (metric->group && (i == 0 || metric[-1].group != metric->group)) {
            json_begin_object(out, metric->group);
        }
        if (metric->word && !metric->is_boolean) {
            json_write_name(out, metric->name, metric->word);
        } else {
            json_write_raw(out, metric->name, metric_format(metric).text);
        }
        if (metric->group && (i + 1 == metrics->count || metric[1].group != metric->group)) {
            json_end_object(out);
        }
    }
}

static void write_counts(Buffer *out, const char *key, const Timeline *timeline, size_t offset) {
    json_begin_array(out, key);
    for (int64_t i = 0; i < timeline->count; i++) {
        int32_t count;
        memcpy(&count, (const char *)&timeline->buckets[i] + offset, sizeof count);
        json_write_int(out, NULL, count);
    }
    json_end_array(out);
}

static void write_timeline(Buffer *out, const Timeline *timeline) {
    json_begin_object(out, "series");
    json_write_real(out, "bucketMillis", to_millis(timeline->bucket_micros));
    write_counts(out, "arrivals", timeline, offsetof(Bucket, arrivals));
    write_counts(out, "losses", timeline, offsetof(Bucket, losses));
    write_counts(out, "peakThreads", timeline, offsetof(Bucket, peak_threads));
    write_counts(out, "peakBusyThreads", timeline, offsetof(Bucket, peak_busy_threads));
    write_counts(out, "peakQueue", timeline, offsetof(Bucket, peak_queue));
    json_begin_array(out, "maxWaitMillis");
    for (int64_t i = 0; i < timeline->count; i++) {
        json_write_real(out, NULL, to_millis(timeline->buckets[i].max_wait_micros));
    }
    json_end_array(out);
    json_end_object(out);
}

static void write_misses(Buffer *out, const RunMisses *misses) {
    json_write_bool(out, "meetsObjective", misses->count == 0);
    json_begin_array(out, "misses");
    for (const RunMiss *miss = misses->items; miss < misses->items + misses->count; miss++) {
        json_begin_object(out, NULL);
        json_write_name(out, "limit", settings_limit_name(miss->violation));
        json_write_real(out, "allowed", miss->allowed);
        json_write_real(out, "got", miss->got);
        json_end_object(out);
    }
    json_end_array(out);
}

// `result` may be NULL, and so may the objective to judge it by.
static void write_run(Buffer *out, const char *key, const RunResult *result,
                      const Objective *objective, Spelling spelling) {
    if (!result) {
        json_write_null(out, key);
        return;
    }
    Metrics metrics = metrics_of_run(result);
    json_begin_object(out, key);
    write_metrics(out, &metrics);
    if (objective) {
        RunMisses misses = objective_misses(objective, result);
        write_misses(out, &misses);
    }
    if (result->setup.timeline.count > 0) {
        write_timeline(out, &result->setup.timeline);
    }
    Warnings warnings = warnings_empty(out->allocator);
    study_add_run_warnings(&warnings, result);
    warnings.spelling = spelling;
    warnings_write_json(&warnings, out);
    warnings_free(&warnings);
    json_end_object(out);
}

static void write_sweep(Buffer *out, const Plan *plan, Spelling spelling) {
    const Objective *objective = plan->study.has_objective ? &plan->study.objective : NULL;
    write_workload(out, plan);
    json_begin_array(out, "runs");
    for (size_t i = 0; i < plan->study.run_count; i++) {
        write_run(out, NULL, &plan->study.runs[i], objective, spelling);
    }
    json_end_array(out);
}

static void write_threads(Buffer *out, const char *key, const Search *search) {
    json_write_real(out, key, search->meeting_threads > 0 ? (double)search->meeting_threads : NAN);
}

static void write_seed_range(Buffer *out, const Study *study) {
    static const char *const NAMES[SEARCH_COUNT] = {"threads", "threadsIfSlower"};
    SeedRange range = seeds_range(&study->other_seeds, study->searches);
    if (range.seeds == 1) {
        json_write_null(out, "acrossSeeds");
        return;
    }
    json_begin_object(out, "acrossSeeds");
    json_write_int(out, "seeds", range.seeds);
    for (size_t i = 0; i < SEARCH_COUNT; i++) {
        json_begin_array(out, NAMES[i]);
        json_write_real(out, NULL, range.threads[i].low);
        json_write_real(out, NULL, range.threads[i].high);
        json_end_array(out);
    }
    json_end_object(out);
}

// NULL for a sweep, and where no size was found.
static const RunResult *sized_run(const Study *study) {
    const Search *search = &study->searches[SEARCH_AS_GIVEN];
    return search->meeting_threads > 0 ? &search->meeting : NULL;
}

static void write_sizing(Buffer *out, const Plan *plan, Spelling spelling) {
    const Study *study = &plan->study;
    const Search *search = &study->searches[SEARCH_AS_GIVEN];
    write_threads(out, "threads", search);
    write_threads(out, "threadsIfSlower", &study->searches[SEARCH_IF_SLOWER]);
    write_seed_range(out, study);
    advice_write(out, plan);
    advice_write_reason(out, study);
    write_run(out, "run", sized_run(study), NULL, spelling);
    write_run(out, "oneFewer", search->meeting_threads > 1 ? &search->missing : NULL, NULL,
              spelling);
    write_workload(out, plan);
}

void report_json(const Plan *plan, Spelling spelling, Buffer *out) {
    json_begin_object(out, NULL);
    summary_write(out, plan);
    if (plan->study.kind == STUDY_SWEEP) {
        write_sweep(out, plan, spelling);
    } else {
        write_sizing(out, plan, spelling);
    }
    choice_write_deploy(out, plan);
    advice_write_assumptions(out, plan);
    Warnings warnings = warnings_empty(out->allocator);
    if (sized_run(&plan->study)) { // they are about the answer itself, so they must not be missed
        study_add_run_warnings(&warnings, sized_run(&plan->study));
    }
    study_add_warnings(&warnings, plan);
    warnings.spelling = spelling;
    warnings_write_json(&warnings, out);
    warnings_free(&warnings);
    json_end_object(out);
}

// In CSV every cell is a number or a word of our own, so none needs quoting.
static void add_header(Buffer *out, const Study *study, const Metrics *metrics) {
    for (size_t i = 0; i < metrics->count; i++) {
        const Metric *metric = &metrics->items[i];
        if (i >= POOL_METRICS && metric->group) {
            buffer_printf(out, "%s.", metric->group);
        }
        buffer_printf(out, "%s,", metric->name);
    }
    buffer_add(out, study->has_objective ? "meetsObjective,misses,warnings\n" : "warnings\n");
}

static void add_miss_cells(Buffer *out, const Objective *objective, const RunResult *result) {
    RunMisses misses = objective_misses(objective, result);
    buffer_add(out, misses.count == 0 ? "true," : "false,");
    for (size_t i = 0; i < misses.count; i++) {
        const RunMiss *miss = &misses.items[i];
        buffer_printf(out, "%s%s:%.15g>%.15g", i > 0 ? " " : "",
                      settings_limit_name(miss->violation), miss->got, miss->allowed);
    }
    buffer_add(out, ",");
}

// A table has no other place for warnings, so each row has the codes of all that concern it.
static void add_row(Buffer *out, const Plan *plan, const RunResult *result) {
    Metrics metrics = metrics_of_run(result);
    for (size_t i = 0; i < metrics.count; i++) {
        buffer_printf(out, "%s,", metric_format(&metrics.items[i]).text);
    }
    if (plan->study.has_objective) {
        add_miss_cells(out, &plan->study.objective, result);
    }
    Warnings warnings = warnings_empty(out->allocator);
    study_add_run_warnings(&warnings, result);
    study_add_warnings(&warnings, plan);
    warnings_write_codes(&warnings, out);
    warnings_free(&warnings);
    buffer_add(out, "\n");
}

void report_csv(const Plan *plan, Buffer *out) {
    Metrics first = metrics_of_run(&plan->study.runs[0]);
    add_header(out, &plan->study, &first);
    for (size_t run = 0; run < plan->study.run_count; run++) {
        add_row(out, plan, &plan->study.runs[run]);
    }
}
