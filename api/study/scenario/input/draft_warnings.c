#include "api/study/scenario/input/draft_warnings.h"

enum { MAX_DETAIL_BYTES = 8000 };

typedef enum {
    AFFECTS_LITTLE,
    AFFECTS_TRAFFIC, // the real rate is higher, which leaves the most that can be served as it is
    AFFECTS_LIMITS,  // the recorded load was served, but a higher one may not be
    AFFECTS_ALL,
} Effect;

static const struct {
    const char *code;
    Effect effect;
    const char *doubt;
} KINDS[] = {
    {"DOUBTFUL_TRACE", AFFECTS_ALL, "the draft's trace may have been misread"},
    {"TRACE_SATURATED", AFFECTS_TRAFFIC, "the draft is of a full pool, whose log hides the peak"},
    {"ONE_SCRAPE", AFFECTS_TRAFFIC, "the draft is of one scrape, which hides the peak"},
    {"LIMITS_UNKNOWN", AFFECTS_LIMITS, "the draft leaves out its connections or its cores"},
    {.code = "BURSTS_SMOOTHED"},
    {.code = "COARSE_TIMESTAMPS"},
    {.code = "DURATIONS_INCLUDE_WAIT"},
    {.code = "FAILED_ROWS"},
    {.code = "MAY_BE_SAMPLED"},
    {.code = "RECORDED_WAITING"},
    {.code = "RESTARTED"},
    {.code = "SHORT_TRACE"},
    {.code = "SKIPPED_ROWS"},
    {.code = "UNEXPLAINED_TIME"},
};

static bool raises_load(const ScenarioStudy *study) {
    for (size_t i = 0; i < study->variants.count; i++) {
        if (study->variants.items[i]->scenario.load_factor > 1) {
            return true;
        }
    }
    return study->ops->aim == AIM_CAPACITY;
}

static bool undermines(Effect effect, const ScenarioStudy *study) {
    ScenarioAim aim = study->ops->aim;
    return aim != AIM_NONE &&
           (effect == AFFECTS_ALL || (effect == AFFECTS_TRAFFIC && aim != AIM_CAPACITY) ||
            (effect == AFFECTS_LIMITS && raises_load(study)));
}

static bool read_details(json_t *section, Value *details, Problem *problem) {
    Field fields[COUNT_OF(KINDS)];
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        fields[i] = (Field){KINDS[i].code, .type = FIELD_TEXT};
    }
    if (!fields_read_object(section, (Fields)FIELDS(fields), details, problem)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (details[i].given && strlen(details[i].text) > MAX_DETAIL_BYTES) {
            return problem_invalid(problem, KINDS[i].code, "has %zu bytes, and the limit is %d.",
                                   strlen(details[i].text), MAX_DETAIL_BYTES);
        }
    }
    return true;
}

bool draft_warnings_read(ScenarioStudy *study) {
    json_t *section = json_object_get(study->root, "warnings");
    Value details[COUNT_OF(KINDS)];
    if (!json_is_object(section)) {
        return true; // scenario_read has checked its type
    }
    if (!read_details(section, details, &study->problem)) {
        return problem_within(&study->problem, "warnings");
    }
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (!details[i].given) {
            continue;
        }
        warnings_add(&study->warnings, KINDS[i].code, "From the draft: %s", details[i].text);
        if (undermines(KINDS[i].effect, study)) {
            warnings_append(&study->warnings,
                            " Once that is settled, delete this from the scenario's warnings.");
            warnings_undermine_answer(&study->warnings, KINDS[i].doubt);
        }
    }
    return true;
}

void draft_warnings_add_doubts(Buffer *text, const ScenarioStudy *study) {
    static const char *const CONSEQUENCES[] = {
        [AIM_OUTCOME] = "The real service may do far worse than this",
        [AIM_CAPACITY] = "The real service may take far less than this",
        [AIM_SIZES] = "The real service may need far more than this",
    };
    const Warning *first = warnings_first_doubt(&study->warnings);
    bool is_misread = first && first->doubt == KINDS[0].doubt; // it can err in either direction
    warnings_add_doubts(&study->warnings,
                        is_misread ? "Do not rely on this yet" : CONSEQUENCES[study->ops->aim],
                        text);
}
