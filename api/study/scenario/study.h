// What all questions about a scenario share. A *variant* is the scenario with some settings
// changed. A question adds variants, the runner does their replications, and the question looks at
// the results and adds more, until it has its answer.
//
// Every variant is read from the document with its settings put in, exactly as `set` does. So
// whoever applies an answer's settings gets the run that the answer shows.
#ifndef STEPPOOL_API_STUDY_SCENARIO_STUDY_H
#define STEPPOOL_API_STUDY_SCENARIO_STUDY_H

#include "api/base/warnings.h"
#include "api/study/question.h"
#include "api/study/scenario/input/reader.h"
#include "core/scenario/load.h"
#include "core/scenario/run.h"

#define MAX_REPLICATION_EVENTS 1e8
#define MAX_STUDY_EVENTS 2e9

typedef enum {
    VARIANT_REQUIRED, // if it cannot be run, the question is refused
    VARIANT_OPTIONAL, // it is given up if it grows too large
    VARIANT_TRIAL,    // it is also given up once it is sure to miss the objective
} VariantRole;

typedef struct {
    json_t *settings; // values by path
    VariantRole role;
    Scenario scenario;
    const char **step_paths;
    Forecast forecast;
    int64_t max_events; // of each replication
    ScenarioRun run;
    atomic_bool is_given_up;
} Variant;

// What an answer is relied on for, which decides whether a draft's warning undermines it.
typedef enum { AIM_NONE, AIM_OUTCOME, AIM_CAPACITY, AIM_SIZES } ScenarioAim;

typedef struct ScenarioStudy ScenarioStudy;

// `start` and `next` are called within document_build. They return false with the study's problem
// set; for `next`, that can only be a lack of memory.
typedef struct {
    bool is_search; // it needs an objective, and passes over `vary`
    bool (*start)(ScenarioStudy *study);
    // Optional. Adds the next variants, or none when it has its answer.
    bool (*next)(ScenarioStudy *study);
    // Writes the members of the answer, but for the assumptions and the warnings.
    void (*write)(const ScenarioStudy *study, Buffer *out);
    void (*destroy)(ScenarioStudy *study); // optional
    ScenarioAim aim;
} ScenarioOps;

typedef struct {
    Variant *variant;
    int replication;
} PlannedPart;

// The first member of each question's own struct.
struct ScenarioStudy {
    Question question;
    const ScenarioOps *ops;
    Buffer text; // as it was given, to find the line of a value in
    Document document;
    json_t *root;      // with `overrides` put in
    json_t *overrides; // values by path, from the parameter `set`
    KnownTables tables;
    int64_t bucket_count;
    Problem problem;
    bool has_illegal_pool; // see ScenarioReader

    ARRAY(Variant *) variants;
    size_t planned_count; // the variants after these are new
    double round_share;   // for the question to set; see Round
    ARRAY(PlannedPart) parts;
    size_t failed_part; // the first required one that failed, or SIZE_MAX
    Excess excess;      // of that part

    // For the question to fill in.
    Warnings warnings;            // about the answer as a whole
    const Variant *main_variant;  // the one whose warnings concern the answer too, or NULL
    ARRAY(const Variant *) shown; // the rows of a table; in the document
};

// For a QuestionType. Its `init` must call scenario_study_init.
#define SCENARIO_QUESTION                                                                          \
    .has_csv = true, .read_end = scenario_study_read, .work = &SCENARIO_WORK,                      \
    .explain_failure = scenario_study_explain_failure, .write_answer = scenario_study_write,       \
    .destroy = scenario_study_destroy

extern const WorkOps SCENARIO_WORK;
void scenario_study_init(Question *question, const ScenarioOps *ops);
bool scenario_study_read(Question *question, Problem *problem);
bool scenario_study_explain_failure(const Question *question, SimStatus status, Problem *problem);
void scenario_study_write(const Question *question, Buffer *out);
void scenario_study_destroy(Question *question);

// Adds to a problem where the value at fault was written.
void scenario_study_locate(const ScenarioStudy *study, Problem *problem);

// These are for `start` and `next`.

// Reads the scenario with these settings, into the variant's first members.
bool scenario_study_read_variant(ScenarioStudy *study, json_t *settings, Variant *variant);

// The same, and the variant will be run. Returns NULL with the problem set.
Variant *scenario_study_add(ScenarioStudy *study, json_t *settings, VariantRole role);

// A trial of these settings on other seeds than the first variant's, and on more of them.
Variant *scenario_study_add_check(ScenarioStudy *study, json_t *settings);

// Takes NULL, and a variant that has no result.
void scenario_study_show(ScenarioStudy *study, const Variant *variant);

static inline bool scenario_study_is_out_of_memory(const ScenarioStudy *study) {
    return study->problem.code != PROBLEM_NONE && study->problem.code != PROBLEM_INVALID;
}

// These are for a variant whose round is over. They take NULL.
static inline bool variant_has_result(const Variant *variant) {
    return variant && !variant->is_given_up;
}

static inline bool variant_meets_objective(const Variant *variant) {
    return variant_has_result(variant) && scenario_run_meets_objective(&variant->run);
}

// A search would otherwise drive straight into an overload that the objective cannot see.
static inline bool variant_can_be_answer(const Variant *variant) {
    return variant_meets_objective(variant) && variant->run.hidden_overload == NO_STATION;
}

#endif
