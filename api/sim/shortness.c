#include "api/sim/shortness.h"

#include <inttypes.h>

#include "api/sim/figures.h"

// A share that rests on fewer tasks than this is mostly chance.
enum { ENOUGH_IN_TAIL = 10, ENOUGH_FOR_P99 = 100 * ENOUGH_IN_TAIL };

static const char *separator(const Text *detail) {
    return detail->length > 0 ? " " : "";
}

// Of the runs that end early, the one whose traffic needs the most threads; NULL if there is none.
static const RunResult *heaviest_early_end(const Study *study) {
    if (study->kind == STUDY_SIZING) {
        const Search *search = &study->searches[SEARCH_AS_GIVEN];
        bool is_early = search->meeting_threads > 0 && result_ends_early(&search->meeting);
        return is_early ? &search->meeting : NULL;
    }
    const RunResult *heaviest = NULL;
    for (size_t i = 0; i < study->scenario_count; i++) {
        const RunResult *run = &study->runs[i];
        if (result_ends_early(run) &&
            (!heaviest ||
             demand_lasting_threads(&run->demand) > demand_lasting_threads(&heaviest->demand))) {
            heaviest = run;
        }
    }
    return heaviest;
}

static void add_early_end(Text *detail, const RunResult *run) {
    const Demand *demand = &run->demand;
    const Scale *scale = &run->setup.scenario.scale;
    text_printf(detail,
                "The traffic ends before the pool and its queue can fill as they would in the long "
                "run: tasks arrive for %.15g ms and take %.3f ms on average",
                to_millis(demand->span_micros),
                mean_millis(demand->duration_micros, demand->tasks));
    if (scale->load_factor != 1 || scale->duration_factor != 1) {
        text_printf(detail, ", at loadFactor %.15g and durationFactor %.15g", scale->load_factor,
                    scale->duration_factor);
    }
    text_printf(detail, ". If it lasts, it needs a size of at least %.15g.",
                demand_lasting_threads(demand));
}

// Copies of recorded tasks tell nothing new, and thinning leaves fewer.
static int64_t smallest_sample(const Study *study) {
    double tasks = (double)study->demand.tasks;
    double smallest = study->workload.recording.count > 0 ? tasks : INFINITY;
    for (size_t i = 0; i < study->scenario_count; i++) {
        smallest = fmin(smallest, tasks * study->scenarios[i].scale.load_factor);
    }
    return llround(smallest);
}

static bool limits_losses(const Study *study) {
    return study->kind == STUDY_SIZING && study->objective.lost_fraction > 0 &&
           study->scenarios[0].config.queue_capacity != QUEUE_UNBOUNDED;
}

void add_shortness(Text *detail, const Study *study) {
    const RunResult *early = heaviest_early_end(study);
    if (early) {
        add_early_end(detail, early);
    }
    int64_t sample = smallest_sample(study);
    if (sample < ENOUGH_FOR_P99) {
        text_printf(detail,
                    "%sA p99 needs %d tasks or more, and this one rests on %" PRId64
                    ". Other traffic of the same kind could give quite different figures.",
                    separator(detail), ENOUGH_FOR_P99, sample);
    }
    double allowed_losses = (double)sample * study->objective.lost_fraction;
    if (limits_losses(study) && allowed_losses < ENOUGH_IN_TAIL) {
        text_printf(detail,
                    "%sA lostFraction of %.15g allows %.0f of %" PRId64 " tasks to be lost, and it "
                    "takes %d or more to tell that rate from chance.",
                    separator(detail), study->objective.lost_fraction, floor(allowed_losses),
                    sample, ENOUGH_IN_TAIL);
    }
}
