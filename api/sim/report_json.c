#include "api/json/writer.h"
#include "api/sim/advice.h"
#include "api/sim/caveats.h"
#include "api/sim/figures.h"
#include "api/sim/report.h"

static void put_workload(Text *out, const Plan *plan) {
    const Demand *demand = &plan->study.demand;
    begin_object(out, "workload");
    put_int(out, "tasks", demand->tasks);
    put_real(out, "spanMillis", to_millis(demand->span_micros));
    put_real(out, "totalDurationMillis", (double)demand->duration_micros / 1000);
    put_real(out, "offeredLoad", demand_offered_load(demand));
    put_int(out, "peakConcurrency", demand->peak_concurrency);
    if (plan->trace) {
        trace_render_source(plan->trace, out);
    }
    end_object(out);
}

static void put_figures(Text *out, const Figures *figures) {
    for (size_t i = 0; i < figures->count; i++) {
        const Figure *figure = &figures->items[i];
        if (figure->group && (i == 0 || figure[-1].group != figure->group)) {
            begin_object(out, figure->group);
        }
        if (figure->word && !figure->is_boolean) {
            put_name(out, figure->name, figure->word);
        } else {
            begin_value(out, figure->name);
            add_figure_value(out, figure);
        }
        if (figure->group && (i + 1 == figures->count || figure[1].group != figure->group)) {
            end_object(out);
        }
    }
}

static void put_counts(Text *out, const char *key, const Timeline *timeline, size_t offset) {
    begin_array(out, key);
    for (int64_t i = 0; i < timeline->count; i++) {
        int32_t count;
        memcpy(&count, (const char *)&timeline->buckets[i] + offset, sizeof count);
        put_int(out, NULL, count);
    }
    end_array(out);
}

static void put_timeline(Text *out, const Timeline *timeline) {
    begin_object(out, "series");
    put_real(out, "bucketMillis", to_millis(timeline->bucket_micros));
    put_counts(out, "arrivals", timeline, offsetof(Bucket, arrivals));
    put_counts(out, "losses", timeline, offsetof(Bucket, losses));
    put_counts(out, "peakThreads", timeline, offsetof(Bucket, peak_threads));
    put_counts(out, "peakBusyThreads", timeline, offsetof(Bucket, peak_busy_threads));
    put_counts(out, "peakQueue", timeline, offsetof(Bucket, peak_queue));
    begin_array(out, "maxWaitMillis");
    for (int64_t i = 0; i < timeline->count; i++) {
        put_real(out, NULL, to_millis(timeline->buckets[i].max_wait_micros));
    }
    end_array(out);
    end_object(out);
}

// `result` may be NULL.
static void put_run(Text *out, const char *key, const RunResult *result) {
    if (!result) {
        put_null(out, key);
        return;
    }
    Figures figures = run_figures(result);
    begin_object(out, key);
    put_figures(out, &figures);
    if (result->setup.timeline.count > 0) {
        put_timeline(out, &result->setup.timeline);
    }
    begin_array(out, "warnings");
    put_run_warnings(&(Warnings){.out = out}, result);
    end_array(out);
    end_object(out);
}

static void put_sweep(Text *out, const Plan *plan) {
    put_workload(out, plan);
    begin_array(out, "runs");
    for (size_t i = 0; i < plan->study.scenario_count; i++) {
        put_run(out, NULL, &plan->study.runs[i]);
    }
    end_array(out);
}

static void put_threads(Text *out, const char *key, const Search *search) {
    put_real(out, key, search->meeting_threads > 0 ? (double)search->meeting_threads : NAN);
}

// NULL for a sweep, and where no size was found.
static const RunResult *sized_run(const Study *study) {
    const Search *search = &study->searches[SEARCH_AS_GIVEN];
    return search->meeting_threads > 0 ? &search->meeting : NULL;
}

static void put_sizing(Text *out, const Plan *plan) {
    const Study *study = &plan->study;
    const Search *search = &study->searches[SEARCH_AS_GIVEN];
    put_threads(out, "threads", search);
    put_threads(out, "threadsIfSlower", &study->searches[SEARCH_IF_SLOWER]);
    put_reason(out, study);
    put_run(out, "run", sized_run(study));
    put_run(out, "oneFewer", search->meeting_threads > 1 ? &search->missing : NULL);
    put_workload(out, plan);
}

void report_json(const Plan *plan, Text *out) {
    begin_object(out, NULL);
    (plan->study.kind == STUDY_SWEEP ? put_sweep : put_sizing)(out, plan);
    put_assumptions(out, plan);
    begin_array(out, "warnings");
    Warnings warnings = {.out = out};
    if (sized_run(&plan->study)) { // they are about the answer itself, so they must not be missed
        put_run_warnings(&warnings, sized_run(&plan->study));
    }
    put_plan_warnings(&warnings, plan);
    end_array(out);
    end_object(out);
}
