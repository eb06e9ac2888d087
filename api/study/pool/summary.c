#include "api/study/pool/summary.h"

#include <inttypes.h>

#include "api/base/json_writer.h"
#include "api/study/pool/choice.h"
#include "api/study/pool/metrics.h"

static void add_threads(Buffer *text, int64_t threads) {
    buffer_printf(text, "%" PRId64 " thread%s", threads, threads == 1 ? "" : "s");
}

// Three significant digits, or the whole number. Rounded up, so a miss never reads as its limit.
static double rounded_up(double value) {
    if (value <= 0) {
        return 0;
    }
    double scale = pow(10, fmax(2 - floor(log10(value)), 0));
    return ceil(value * scale - 1e-9) / scale;
}

static void add_miss(Buffer *text, RunMiss miss) {
    static const char *const TIMES[VIOLATION_COUNT] = {
        [VIOLATION_P99_WAIT] = "p99 wait",
        [VIOLATION_MEAN_WAIT] = "mean wait",
        [VIOLATION_P99_RESPONSE] = "p99 response",
    };
    if (miss.violation == VIOLATION_OVERLOADED) {
        buffer_printf(text, "the tasks need %.15g threads on average, so the pool cannot keep up",
                      rounded_up(miss.got));
    } else if (miss.violation == VIOLATION_LOST_FRACTION) {
        buffer_printf(text, "%.15g%% of tasks find no room, where the limit is %.15g%%",
                      rounded_up(100 * miss.got), 100 * miss.allowed);
    } else {
        buffer_printf(text, "the %s is %.15g ms, where the limit is %.15g ms",
                      TIMES[miss.violation], rounded_up(miss.got), miss.allowed);
    }
}

static void add_figures(Buffer *text, const RunResult *run) {
    buffer_printf(text, "the p99 wait is %.15g ms and ", to_millis(run->wait.p99_micros));
    if (run_unserved_fraction(run) > 0) {
        buffer_printf(text, "%.15g%% of tasks find no room",
                      rounded_up(100 * run_unserved_fraction(run)));
    } else {
        buffer_add(text, "no task is lost");
    }
}

// Why a search found no size, and what to change.
static void add_dead_end(Buffer *text, const Search *search) {
    buffer_add(text, "Even with ");
    add_threads(text, search->missing_threads);
    buffer_add(text, ", ");
    add_miss(text, objective_first_miss(&search->objective, &search->missing));
    buffer_add(text, search->missing.demand.peak_concurrency <= search->missing_threads
                         ? ". No task waits there, so more threads cannot help: make the tasks "
                           "faster, or relax the objective."
                         : ". Spread the traffic over several pools, or make the tasks faster.");
}

static void add_edge(Buffer *text, const Search *search) {
    buffer_printf(text, "The fewest that meet the objective is %" PRId64, search->meeting_threads);
    if (search->meeting_threads > 1) {
        buffer_printf(text, ": with %" PRId64 ", ", search->missing_threads);
        add_miss(text, objective_first_miss(&search->objective, &search->missing));
    }
    buffer_add(text, ".");
}

static void add_saturation(Buffer *text, const Plan *plan) {
    Saturation saturation = plan_saturation(plan);
    buffer_printf(text,
                  " The recording was held to %" PRId64 " at once for %.0f%% of its tasks, as by a "
                  "full pool or a fixed number of users, so it hides how long callers queued. "
                  "Record again with a larger pool, in front of it, or at a fixed rate.",
                  saturation.concurrency, 100 * saturation.share);
}

// `text` holds any doubts of the trace.
static void summarize_sizing(Buffer *text, const Plan *plan) {
    const Search *given = &plan->study.searches[SEARCH_AS_GIVEN];
    SizeChoice choice = choice_of_size(plan);
    const char *deploy = text->length > 0 ? "If it was read right, deploy " : "Deploy ";
    switch (choice.verdict) {
    case SIZE_SAFE:
        buffer_add(text, deploy);
        add_threads(text, choice.threads);
        buffer_add(text, ", which leaves room for tasks that take 25% longer. ");
        add_edge(text, given);
        break;
    case SIZE_FOR_WORST_SEED:
        buffer_add(text, deploy);
        add_threads(text, choice.threads);
        buffer_printf(
            text,
            ", the most that any of %" PRId64 " seeds needs if tasks take 25%% longer. "
            "Chance matters here: the luckiest seed needs only %.15g. A longer stretch of "
            "traffic gives a surer size.",
            choice.range.seeds, choice.range.threads[SEARCH_IF_SLOWER].low);
        break;
    case SIZE_BY_LUCK:
        buffer_printf(text,
                      "No size is sure to meet the objective. A size of %" PRId64
                      " does with this seed, but with another, none does if tasks take 25%% "
                      "longer. Make the tasks faster, or relax the objective.",
                      given->meeting_threads);
        break;
    case SIZE_LOWER_BOUND:
        buffer_add(text, "At least ");
        add_threads(text, given->meeting_threads);
        buffer_add(text, given->meeting_threads == 1 ? " is" : " are");
        buffer_add(text, " needed, and perhaps far more.");
        add_saturation(text, plan);
        break;
    case SIZE_NONE:
        buffer_add(text, "No size meets the objective. ");
        add_dead_end(text, given);
        break;
    case SIZE_NO_HEADROOM:
        buffer_printf(text,
                      "A size of %" PRId64
                      " meets the objective, but none does if tasks take 25%% longer. ",
                      given->meeting_threads);
        add_dead_end(text, &plan->study.searches[SEARCH_IF_SLOWER]);
        break;
    case SIZE_FALLS_BEHIND:
        buffer_printf(text,
                      "The size found is not safe for traffic that lasts. A size of %" PRId64
                      " meets the objective on these tasks, but keeping up takes at least %.15g, "
                      "or %.15g if tasks take 25%% longer. Size again with longer traffic, a limit "
                      "on waits and an unbounded queue.",
                      given->meeting_threads, choice.lasting_threads[SEARCH_AS_GIVEN],
                      choice.lasting_threads[SEARCH_IF_SLOWER]);
        break;
    }
}

static void add_pool(Buffer *text, const RunResult *run) {
    const Config *config = &run->setup.run_config.config;
    const Scale *scale = &run->setup.run_config.scale;
    if (config->core_size < config->max_size) {
        buffer_printf(text, "%" PRId64 " to ", config->core_size);
    }
    add_threads(text, config->max_size);
    if (config->queue_capacity != QUEUE_UNBOUNDED) {
        buffer_printf(text, " and a queue of %" PRId64, config->queue_capacity);
    }
    if (scale->load_factor != 1) {
        buffer_printf(text, " at %.15g times the traffic", scale->load_factor);
    }
    if (scale->duration_factor != 1) {
        buffer_printf(text, " on tasks %.15g times as long", scale->duration_factor);
    }
}

static bool does_better(const RunResult *a, const RunResult *b) {
    if (run_is_overloaded(a) != run_is_overloaded(b)) {
        return run_is_overloaded(b);
    }
    if (run_unserved_fraction(a) != run_unserved_fraction(b)) {
        return run_unserved_fraction(a) < run_unserved_fraction(b);
    }
    return a->wait.p99_micros < b->wait.p99_micros;
}

static bool meets(const Study *study, const RunResult *run) {
    return study->has_objective && objective_misses(&study->objective, run).count == 0;
}

// Of the runs that do not meet the objective, if there is one.
static const RunResult *best_other_run(const Study *study) {
    const RunResult *best = NULL;
    for (const RunResult *run = study->runs; run < study->runs + study->run_count; run++) {
        if (!meets(study, run) && (!best || does_better(run, best))) {
            best = run;
        }
    }
    return best;
}

static void add_sweep_verdict(Buffer *text, const Study *study) {
    size_t good = 0;
    for (const RunResult *run = study->runs; run < study->runs + study->run_count; run++) {
        good += study->has_objective ? meets(study, run)
                                     : !run_is_overloaded(run) && run_unserved_fraction(run) == 0;
    }
    if (study->run_count > 1) {
        buffer_printf(text, "The pool %s in %zu of %zu runs",
                      study->has_objective ? "meets the objective" : "serves all the traffic", good,
                      study->run_count);
    } else if (study->has_objective) {
        buffer_printf(text, "The pool %s the objective", good ? "meets" : "misses");
    } else {
        buffer_printf(text, "The pool %s",
                      good ? "serves all the traffic" : "cannot serve all the traffic");
    }
}

// `miss` is the run's first, or zeroed.
static void add_remedy(Buffer *text, const RunResult *run, RunMiss miss) {
    bool has_waited = run->wait.max_micros > 0 || run_unserved_fraction(run) > 0;
    bool is_stunted = run_reachable_size(run) < run->setup.run_config.config.max_size;
    bool lacks_threads = run->counters.largest_pool_size == run->setup.run_config.config.max_size &&
                         (run_unserved_fraction(run) > 0 || run_is_overloaded(run));
    if ((is_stunted && has_waited) || (run_queues_before_growing(run) && !lacks_threads)) {
        buffer_add(text, " Raise the core size, because this pool adds threads only when its "
                         "queue is full.");
    } else if (run_is_overloaded(run)) {
        buffer_printf(
            text, " Keeping up takes at least %.15g threads.",
            fmax(demand_lasting_threads(&run->demand), (double)run_reachable_size(run) + 1));
    } else if (miss.violation == VIOLATION_P99_RESPONSE &&
               miss.got - to_millis(run->wait.max_micros) > miss.allowed) {
        buffer_add(text, " The tasks themselves take too long, so more threads cannot help.");
    } else if (miss.violation != VIOLATION_NONE || run_unserved_fraction(run) > 0) {
        buffer_add(text, " Try more threads: sizing finds how many.");
    } else if (run_ends_early(run)) {
        buffer_add(text, " The traffic ends before the pool can fill, so try a longer stretch.");
    } else if (run_hides_spike(run)) {
        buffer_add(text, " Its worst minute is far worse than that, so look at it first.");
    }
}

static void add_luck(Buffer *text, const RunResult *run) {
    buffer_add(text, ", but partly by chance. With ");
    add_pool(text, run);
    buffer_printf(
        text, ", it misses on %d of the next %d seeds. Try more threads: sizing finds how many.",
        run->missing_seeds, run->other_seeds);
}

static void summarize_sweep(Buffer *text, const Plan *plan) {
    const Study *study = &plan->study;
    const RunResult *chosen = choice_of_run(study);
    const RunResult *run = chosen ? chosen : best_other_run(study);
    RunMiss miss = {0};
    if (study->has_objective) {
        miss = objective_misses(&study->objective, run).items[0];
    }
    add_sweep_verdict(text, study);
    if (plan_saturation(plan).verdict == SATURATION_FOUND) {
        buffer_add(text, ", but real waits may be far longer.");
        add_saturation(text, plan);
        return;
    }
    if (run->missing_seeds > 0) {
        add_luck(text, run);
        return;
    }
    buffer_add(text, ". ");
    if (study->run_count == 1) {
        buffer_add(text, "With ");
    } else if (study->has_objective) {
        buffer_add(
            text,
            !chosen ? "No pool meets it in all its runs, and the nearest miss has "
            : chosen->other_seeds > 0
                ? "The smallest pool that meets it in all its runs, and with other seeds, has "
                : "The smallest pool that meets it in all its runs has ");
    } else {
        buffer_add(text, "The best run has ");
    }
    add_pool(text, run);
    buffer_add(text, study->run_count == 1 ? ", " : ": ");
    if (miss.violation == VIOLATION_NONE) {
        add_figures(text, run);
    } else {
        add_miss(text, miss);
    }
    buffer_add(text, ".");
    add_remedy(text, run, miss);
}

static void add_doubts(Buffer *text, const TraceReader *trace) {
    Warnings warnings = warnings_empty(text->allocator);
    trace_add_warnings(trace, &warnings);
    warnings_add_doubts(&warnings, "Do not rely on this yet", text);
    warnings_free(&warnings);
}

void summary_write(Buffer *out, const Plan *plan) {
    Buffer text = {.allocator = out->allocator};
    if (plan->trace) {
        add_doubts(&text, plan->trace);
    }
    if (plan->study.kind == STUDY_SIZING) {
        summarize_sizing(&text, plan);
    } else {
        summarize_sweep(&text, plan);
    }
    json_write_and_free(out, "summary", &text);
}
