#include "api/study/pool/advice.h"

#include <inttypes.h>

#include "api/base/json_writer.h"
#include "api/study/pool/choice.h"

// NULL if both found a size.
static const Search *failed_search(const Study *study) {
    for (size_t i = 0; i < SEARCH_COUNT; i++) {
        if (study->searches[i].meeting_threads == 0) {
            return &study->searches[i];
        }
    }
    return NULL;
}

static void add_reason(Buffer *text, const Search *search) {
    RunMiss miss = objective_first_miss(&search->objective, &search->missing);
    bool is_load = miss.violation == VIOLATION_OVERLOADED;
    bool is_ample = search->missing.demand.peak_concurrency <= search->missing_threads;
    buffer_printf(
        text,
        "%s size meets the objective. At a size of %" PRId64 ", %s, %s is %.10g, which is above "
        "%.10g.%s",
        search->run_config.scale.slower ? "If tasks take 25% longer, no" : "No",
        search->missing_threads, is_ample ? "where no task waits" : "the most that sizing tries",
        is_load ? "the offered load" : settings_limit_name(miss.violation),
        is_load ? ceil(100 * miss.got) / 100 : miss.got, // so that it still reads as above
        miss.allowed,
        is_ample ? " The tasks themselves take that long, so more threads cannot help." : "");
}

void advice_write_reason(Buffer *out, const Study *study) {
    const Search *search = failed_search(study);
    if (search) {
        Buffer text = {.allocator = out->allocator};
        add_reason(&text, search);
        json_write_and_free(out, "reason", &text);
    }
}

static void add_size_to_deploy(Buffer *text, const Study *study, const SizeChoice *choice) {
    switch (choice->verdict) {
    case SIZE_SAFE:
        buffer_printf(text,
                      "The size to deploy is %" PRId64
                      ", which still meets the objective when every task takes 25%% longer.",
                      choice->threads);
        break;
    case SIZE_FOR_WORST_SEED:
        buffer_printf(text,
                      "The size to deploy is %" PRId64 ", the most that any of %" PRId64
                      " seeds needs when every task takes 25%% longer.",
                      choice->threads, choice->range.seeds);
        break;
    case SIZE_BY_LUCK:
        buffer_add(text, "No size is a safe choice: with another seed, none meets the objective "
                         "when every task takes 25% longer.");
        break;
    case SIZE_LOWER_BOUND:
        buffer_printf(text,
                      "A size of %" PRId64 " is only a lower bound, because the recording is of a "
                      "full pool or of a fixed number of users. Size again from true arrivals.",
                      study->searches[SEARCH_AS_GIVEN].meeting_threads);
        break;
    case SIZE_NONE:
        add_reason(text, failed_search(study));
        break;
    case SIZE_NO_HEADROOM:
        buffer_printf(text, "A size of %" PRId64 " meets the objective, but with no headroom. ",
                      study->searches[SEARCH_AS_GIVEN].meeting_threads);
        add_reason(text, failed_search(study));
        break;
    case SIZE_FALLS_BEHIND:
        buffer_printf(text,
                      "A size of %" PRId64 " is no safe choice for traffic that lasts. Keeping up "
                      "takes a size of at least %.15g, or %.15g when every task takes 25%% longer.",
                      study->searches[SEARCH_IF_SLOWER].meeting_threads,
                      choice->lasting_threads[SEARCH_AS_GIVEN],
                      choice->lasting_threads[SEARCH_IF_SLOWER]);
        break;
    }
}

static void add_other_limits(Buffer *text, const Study *study, const SizeChoice *choice) {
    if (choice->threads == 0) {
        buffer_add(text, " Every thread is also one more task that the database and the cores must "
                         "bear at once. A scenario can check whether they are the real limit.");
        return;
    }
    buffer_printf(text, " The database and the cores must then bear up to %" PRId64 " %s at once",
                  choice->threads, choice->threads == 1 ? "task" : "tasks");
    double load = demand_offered_load(&study->searches[SEARCH_AS_GIVEN].meeting.demand);
    if (load <= (double)choice->threads) {
        buffer_printf(text, ", and %.*f on average", load < 1 ? 2 : 1, load);
    }
    buffer_add(text, ". If they cannot, tasks get slower and the queue only moves there. A "
                     "scenario can check that.");
}

static void add_doubt_of_recording(Buffer *text, Saturation saturation) {
    if (saturation.verdict == SATURATION_UNKNOWN) {
        buffer_add(text, " Stamps this coarse cannot tell whether the recorded pool was full; if "
                         "it was, this size is only a lower bound.");
    } else if (saturation.is_filtered) {
        buffer_add(text, " A part of the rows cannot tell whether the recorded pool was full, so "
                         "ask once with all of that pool's rows.");
    }
}

void advice_write(Buffer *out, const Plan *plan) {
    SizeChoice choice = choice_of_size(plan);
    json_write_real(out, "threadsToDeploy", choice.threads > 0 ? (double)choice.threads : NAN);
    Buffer text = {.allocator = out->allocator};
    add_size_to_deploy(&text, &plan->study, &choice);
    if (choice.threads > 0) {
        add_doubt_of_recording(&text, plan_saturation(plan));
    }
    add_other_limits(&text, &plan->study, &choice);
    json_write_and_free(out, "advice", &text);
}

// Programs written before "advice" existed look for this at the end of the assumptions.
static void write_size_to_deploy(Buffer *out, const Plan *plan) {
    if (!failed_search(&plan->study)) {
        SizeChoice choice = choice_of_size(plan);
        Buffer text = {.allocator = out->allocator};
        add_size_to_deploy(&text, &plan->study, &choice);
        json_write_and_free(out, NULL, &text);
    }
}

static bool scales_load(const Study *study) {
    for (size_t i = 0; i < study->run_count; i++) {
        if (study->run_configs[i].scale.load_factor != 1) {
            return true;
        }
    }
    return false;
}

void advice_write_assumptions(Buffer *out, const Plan *plan) {
    const Study *study = &plan->study;
    json_begin_array(out, "assumptions");
    json_write_string(
        out, NULL, "Durations do not depend on load: no CPU, lock or database limit is modelled.");
    json_write_string(out, NULL,
                      "Arrivals do not depend on the pool: callers neither slow down nor retry.");
    json_write_string(out, NULL, "Starting a thread and handing it a task take no time.");
    if (plan->trace && trace_is_web_traffic(plan->trace)) {
        json_write_string(out, NULL,
                          "A request holds a thread for all of its duration. Asynchronous "
                          "requests, streams and WebSockets do not, so leave them out.");
    }
    if (study->workload.recording.count == 0) {
        json_write_string(
            out, NULL,
            "The traffic is one sample of the given distributions; real traffic is often "
            "burstier. Other seeds show how much is chance.");
    } else if (study->workload.stretches) {
        json_write_string(out, NULL,
                          "loadFactor adds independent users: rushes and clear bursts grow in "
                          "proportion, and chance clusters do not. Below 1, it picks tasks at "
                          "random.");
    } else if (scales_load(study) && plan->settings.scaling == SCALING_INDEPENDENT) {
        json_write_string(out, NULL, "A loadFactor below 1 picks tasks at random.");
    } else if (scales_load(study)) {
        json_write_string(
            out, NULL,
            "loadFactor repeats each task within a second of itself, so bursts grow in "
            "proportion; a fraction picks tasks at random.");
    }
    if (study->kind == STUDY_SIZING) {
        json_write_string(
            out, NULL,
            "The pool has one size: corePoolSize equals maximumPoolSize. A task that ran on "
            "its caller counts against the objective's lostFraction.");
        write_size_to_deploy(out, plan);
    }
    json_end_array(out);
}
