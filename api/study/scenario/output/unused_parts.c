// Warnings about the document itself: what it says that the run does not use.
#include <stdio.h>

#include "api/base/tree/path.h"
#include "api/study/scenario/output/text.h"
#include "api/study/scenario/output/warnings.h"
#include "core/scenario/structure.h"

typedef struct {
    json_t *parts;  // by description: in how many variants in a row, from the first, it is unused
    size_t variant; // the one being looked at
} Unused;

static void name_unused(Unused *unused, const char *section, const char *name) {
    char description[PATH_SIZE];
    snprintf(description, sizeof description, "%s%s", section, name);
    json_t *count = json_object_get(unused->parts, description);
    if (unused->variant == 0) {
        json_object_set_nocheck(unused->parts, description, json_integer(1));
    } else if (json_integer_value(count) == (json_int_t)unused->variant) {
        json_integer_set(count, (json_int_t)unused->variant + 1);
    }
}

static bool slows_a_step(const Structure *structure, int incident) {
    const Scenario *scenario = structure->scenario;
    for (int task = 0; task < scenario->task_count; task++) {
        const Step *end = scenario_last_step(scenario, task);
        for (const Step *step = scenario_first_step(scenario, task); step < end; step++) {
            if (structure->most_running[task] > 0 && step->incidents >> incident & 1U) {
                return true;
            }
        }
    }
    return false;
}

static bool lacks_priority_queue(const Scenario *scenario, const TaskType *task) {
    return task->priority != 0 && (task->pool == NO_STATION ||
                                   scenario->stations[task->pool].queue_order != QUEUE_PRIORITY);
}

// A little may be cut off by rounding, as in a draft.
static bool outlasts_run(const Scenario *scenario, const Source *source) {
    if (source->kind != SOURCE_LISTED && source->arrivals.phase_count == 0) {
        return false;
    }
    return scenario_expected_arrivals(scenario, source, scenario->end_micros, INT64_MAX) >
           0.01 * scenario_expected_arrivals(scenario, source, 0, scenario->end_micros);
}

// When the last phase ends, or INFINITY if some source has none.
static double end_of_phases_micros(const Scenario *scenario) {
    double end = 0;
    for (int i = 0; i < scenario->source_count; i++) {
        const Arrivals *arrivals = &scenario->sources[i].arrivals;
        double seconds = arrivals->phase_count > 0 ? 0 : INFINITY;
        for (size_t j = 0; j < arrivals->phase_count; j++) {
            seconds += arrivals->phases[j].seconds;
        }
        end = fmax(end, seconds * SECOND_MICROS);
    }
    return end;
}

static void warn_of_early_end(Warnings *warnings, const Scenario *scenario) {
    double end_micros = end_of_phases_micros(scenario);
    if (end_micros < 0.9 * (double)scenario->end_micros) {
        warnings_add(warnings, "TRAFFIC_ENDS_EARLY",
                     "The phases end at %s, and do not repeat. Rates, demand and utilization are "
                     "averages over all %s, so lower seconds, or add a phase.",
                     text_micros(end_micros).text, text_micros((double)scenario->end_micros).text);
    }
}

// A source's own objective replaces all of the one at the top.
static bool is_replaced_everywhere(json_t *root) {
    const char *name;
    json_t *source;
    json_object_foreach (json_object_get(root, "sources"), name, source) {
        if (!json_is_object(json_object_get(source, "objective"))) {
            return false;
        }
    }
    return json_is_object(json_object_get(root, "objective"));
}

static void find_unused(Unused *unused, const Scenario *scenario, json_t *root) {
    Structure structure;
    structure_init(&structure, scenario);
    StationSet used = {0};
    for (int i = 0; i < scenario->task_count; i++) {
        if (structure.most_running[i] == 0) {
            name_unused(unused, "tasks.", scenario->tasks[i].name);
            continue;
        }
        station_set_add_all(&used, &structure.reached[i]);
        if (lacks_priority_queue(scenario, &scenario->tasks[i])) {
            name_unused(unused, "the priority, with no PRIORITY queue, of tasks.",
                        scenario->tasks[i].name);
        }
    }
    for (int i = 0; i < scenario->station_count; i++) {
        if (!station_set_has(&used, i)) {
            name_unused(unused, "", text_station(scenario, i).text);
        }
    }
    for (int i = 0; i < scenario->incident_count; i++) {
        if (scenario->incidents[i].start_micros >= scenario->end_micros ||
            !slows_a_step(&structure, i)) {
            name_unused(unused, "the incident at ",
                        text_micros((double)scenario->incidents[i].start_micros).text);
        } else if (scenario->incidents[i].end_micros <= scenario->warmup_micros) {
            name_unused(unused, "the requests, all in the warm-up, of the incident at ",
                        text_micros((double)scenario->incidents[i].start_micros).text);
        }
    }
    for (int i = 0; i < scenario->source_count; i++) {
        if (outlasts_run(scenario, &scenario->sources[i])) {
            name_unused(unused, "the arrivals, after seconds ends, of sources.",
                        scenario->sources[i].name);
        }
    }
    if (is_replaced_everywhere(root)) {
        name_unused(unused, "the objective at the top, ",
                    "which every source replaces with its own");
    }
}

void scenario_warn_of_unused_parts(ScenarioStudy *study) {
    enum { MOST_BYTES = 600 };
    Unused unused = {json_object(), 0};
    do {
        find_unused(&unused, &study->variants.items[unused.variant]->scenario, study->root);
    } while (++unused.variant < study->variants.count && json_object_size(unused.parts) > 0);

    Warnings *warnings = &study->warnings;
    size_t count_before = warnings->list.count;
    const char *description;
    json_t *count;
    json_object_foreach (unused.parts, description, count) {
        if (json_integer_value(count) < (json_int_t)study->variants.count) {
            continue;
        }
        if (warnings->list.count == count_before) {
            warnings_add(warnings, "UNUSED_PART",
                         "These have no effect on the answer, which may be a mistake: %s",
                         description);
        } else if (strlen(warnings_detail(warnings, count_before)) < MOST_BYTES) {
            warnings_append(warnings, ", %s", description);
        }
    }
    if (warnings->list.count > count_before) {
        warnings_append(warnings, ".");
    }
    warn_of_early_end(warnings, &study->variants.items[0]->scenario);
}
