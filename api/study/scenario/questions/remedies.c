// What would fix it? Each change is run by itself. Those that meet the objective are checked on
// other seeds, so that luck is not taken for a cure. If none passes, pairs are tried the same way.
#include <stdlib.h>

#include "api/base/json_writer.h"
#include "api/base/tree/output.h"
#include "api/study/deploy.h"
#include "api/study/scenario/input/draft_warnings.h"
#include "api/study/scenario/output/cause.h"
#include "api/study/scenario/output/recovery.h"
#include "api/study/scenario/output/report.h"
#include "api/study/scenario/output/summary.h"
#include "api/study/scenario/output/warnings.h"
#include "api/study/scenario/questions/changes.h"
#include "api/study/scenario/questions/questions.h"
#include "core/scenario/search/score.h"

enum { MOST_CHECKED = 6, PAIRS_A_ROUND = 12, MOST_PAIRS = 60, PAIRS_RUN_IN_FULL = 3 };

// From the best to the worst.
typedef enum {
    EFFECT_CURES, // it meets the objective, on other seeds too
    EFFECT_MEETS, // it meets the objective, and has not been checked
    EFFECT_MEETS_BY_LUCK,
    EFFECT_HELPS,
    EFFECT_LOSES_WORK, // it loses tasks that no caller waits for, which the objective cannot see
    EFFECT_NONE,
} Effect;

typedef struct {
    Change change;
    size_t number; // in the order of trying
    const Variant *variant;
    const Variant *check; // on other seeds
    Effect effect;
    double score; // lower is better
} Remedy;

typedef struct {
    ScenarioStudy study;
    const Variant *given;
    ARRAY(Remedy) remedies; // in the document; best first after each round
    Changes singles;        // best first, once pairs are tried
    size_t pairs_tried;
    bool has_proposed;
} RemedyStudy;

static bool start(ScenarioStudy *study) {
    ((RemedyStudy *)study)->given = scenario_study_add(study, json_object(), VARIANT_REQUIRED);
    study->round_share = 0.05;
    return ((RemedyStudy *)study)->given != NULL;
}

// A change that makes no legal scenario is passed over. Returns false when memory runs out.
static bool try_change(RemedyStudy *self, Change change, VariantRole role) {
    const Variant *variant = scenario_study_add(&self->study, change.settings, role);
    if (variant && ARRAY_RESERVE(document_scratch(), self->remedies, 1)) {
        Remedy remedy = {change, self->remedies.count, .variant = variant};
        ARRAY_PUSH(self->remedies, remedy);
    }
    return !scenario_study_is_out_of_memory(&self->study);
}

static Effect effect_of(const RemedyStudy *self, const Remedy *remedy) {
    const double noticeable = 0.001;
    if (!variant_has_result(remedy->variant)) {
        return EFFECT_NONE;
    }
    const ScenarioRun *before = &self->given->run;
    const ScenarioRun *after = &remedy->variant->run;
    if (scenario_run_lost_background_fraction(after) >
        scenario_run_lost_background_fraction(before) + noticeable) {
        return EFFECT_LOSES_WORK;
    }
    if (after->hidden_overload != NO_STATION) {
        return EFFECT_NONE;
    }
    if (!variant_meets_objective(remedy->variant)) {
        return score_shortfall(after) < 0.8 * score_shortfall(before) ? EFFECT_HELPS : EFFECT_NONE;
    }
    if (!remedy->check) {
        return EFFECT_MEETS;
    }
    return variant_meets_objective(remedy->check) ? EFFECT_CURES : EFFECT_MEETS_BY_LUCK;
}

// A cure that can still deadlock comes after every cure that cannot.
static int rank_of(const Remedy *remedy) {
    bool is_risky =
        remedy->effect <= EFFECT_MEETS && remedy->variant->run.deadlock_risk.station != NO_STATION;
    return (int)remedy->effect + (is_risky || remedy->effect > EFFECT_MEETS ? EFFECT_MEETS + 1 : 0);
}

static int compare_remedies(const void *left, const void *right) {
    const Remedy *a = left;
    const Remedy *b = right;
    if (rank_of(a) != rank_of(b)) {
        return rank_of(a) < rank_of(b) ? -1 : 1;
    }
    if (a->score != b->score) {
        return a->score < b->score ? -1 : 1;
    }
    return a->number < b->number ? -1 : 1;
}

// A wait that is shorter than HikariCP allows takes code, and not only a setting.
static double deployment_cost(const Scenario *after, const Scenario *before) {
    for (int i = 0; i < after->station_count; i++) {
        const Station *station = &after->stations[i];
        int old = scenario_find_station(before, station->kind, station->name);
        if (station->kind == STATION_RESOURCE &&
            station->max_wait_micros / 1000 < HIKARI_LEAST_TIMEOUT_MILLIS &&
            station->max_wait_micros != before->stations[old].max_wait_micros) {
            return 0.5;
        }
    }
    return 0;
}

static void rank(RemedyStudy *self) {
    const Scenario *before = &self->given->scenario;
    for (size_t i = 0; i < self->remedies.count; i++) {
        Remedy *remedy = &self->remedies.items[i];
        remedy->effect = effect_of(self, remedy);
        const ScenarioRun *run = &remedy->variant->run;
        remedy->score = !variant_has_result(remedy->variant) ? INFINITY
                        : remedy->effect <= EFFECT_MEETS_BY_LUCK
                            ? score_cost(run, before) + deployment_cost(run->scenario, before)
                            : score_shortfall(run);
    }
    if (self->remedies.count > 0) {
        qsort(self->remedies.items, self->remedies.count, sizeof(Remedy), compare_remedies);
    }
}

static bool check_on_other_seeds(RemedyStudy *self) {
    for (size_t i = 0, checked = 0; i < self->remedies.count && checked < MOST_CHECKED; i++) {
        Remedy *remedy = &self->remedies.items[i];
        checked += remedy->effect <= EFFECT_MEETS;
        if (remedy->effect == EFFECT_MEETS) {
            remedy->check = scenario_study_add_check(&self->study, remedy->change.settings);
        }
        if (scenario_study_is_out_of_memory(&self->study)) {
            return false;
        }
    }
    return true;
}

static void keep_singles(RemedyStudy *self) {
    self->singles.count = 0;
    for (size_t i = 0; i < self->remedies.count; i++) {
        if (self->remedies.items[i].effect != EFFECT_LOSES_WORK) {
            ARRAY_PUSH(self->singles, self->remedies.items[i].change);
        }
    }
}

// Pairs come in the order of the sum of their two ranks.
static bool try_more_pairs(RemedyStudy *self) {
    if (self->pairs_tried == 0) {
        keep_singles(self);
    }
    const Change *singles = self->singles.items;
    size_t end = self->pairs_tried + PAIRS_A_ROUND < MOST_PAIRS ? self->pairs_tried + PAIRS_A_ROUND
                                                                : MOST_PAIRS;
    size_t number = 0;
    for (size_t sum = 1; sum < 2 * self->singles.count; sum++) {
        for (size_t i = 0; 2 * i < sum && number < end; i++) {
            if (sum - i >= self->singles.count ||
                !changes_are_compatible(&singles[i], &singles[sum - i]) ||
                number++ < self->pairs_tried) {
                continue;
            }
            VariantRole role =
                self->pairs_tried++ < PAIRS_RUN_IN_FULL ? VARIANT_OPTIONAL : VARIANT_TRIAL;
            if (!try_change(self, changes_combine(&singles[i], &singles[sum - i]), role)) {
                return false;
            }
        }
    }
    return true;
}

static bool try_singles(RemedyStudy *self) {
    self->has_proposed = true;
    if (variant_can_be_answer(self->given)) {
        return true;
    }
    self->singles = changes_propose(self->given);
    for (size_t i = 0; i < self->singles.count; i++) {
        if (!try_change(self, self->singles.items[i], VARIANT_OPTIONAL)) {
            return false;
        }
    }
    return true;
}

static const Remedy *best_remedy(const RemedyStudy *self) {
    bool has_one = self->remedies.count > 0 && self->remedies.items[0].effect <= EFFECT_HELPS;
    return has_one ? self->remedies.items : NULL;
}

static bool plan(RemedyStudy *self) {
    if (!self->has_proposed) {
        return try_singles(self);
    }
    rank(self);
    if (!check_on_other_seeds(self)) {
        return false;
    }
    bool is_cured = best_remedy(self) && best_remedy(self)->effect == EFFECT_CURES;
    bool is_checking = self->study.planned_count < self->study.variants.count;
    return is_cured || is_checking ? true : try_more_pairs(self);
}

static bool next(ScenarioStudy *study) {
    RemedyStudy *self = (RemedyStudy *)study;
    study->round_share = 0.5;
    if (!plan(self)) {
        return false;
    }
    if (study->planned_count < study->variants.count) {
        return true;
    }
    study->main_variant = self->given;
    scenario_study_show(study, self->given);
    if (best_remedy(self)) {
        scenario_warn_of_widened_lock(&study->warnings, &self->given->scenario,
                                      &best_remedy(self)->variant->scenario);
    }
    for (size_t i = 0; i < self->remedies.count && self->remedies.items[i].effect <= EFFECT_HELPS;
         i++) {
        scenario_study_show(study, self->remedies.items[i].variant);
    }
    return true;
}

static void add_summary(Buffer *text, const RemedyStudy *self) {
    const Remedy *best = best_remedy(self);
    const ScenarioRun *given = &self->given->run;
    if (variant_can_be_answer(self->given)) {
        bool is_safe = given->deadlock_risk.station == NO_STATION && !recovery_hides_outage(given);
        buffer_add(text, is_safe ? "Nothing needs to change. " : "");
        summary_add_run(text, given);
        return;
    }
    if (best && best->effect == EFFECT_CURES) {
        buffer_printf(text, "%s: then the service meets its objective, and ",
                      best->change.description);
        summary_add_figures(text, &best->variant->run);
        buffer_add(text, ".");
        cause_add_deadlock_risk(text, &best->variant->run);
        buffer_add(text, " As it stands, ");
        summary_add_state(text, given);
        buffer_add(text, ". ");
        cause_add(text, given);
        return;
    }
    buffer_printf(text, "None of the %zu changes that were tried meets the objective%s. ",
                  self->remedies.count,
                  best && best->effect == EFFECT_MEETS_BY_LUCK ? " on other seeds too" : "");
    const ScenarioRun *shown = best ? &best->variant->run : given;
    if (best) {
        buffer_printf(text, "The closest is \"%s\", where ", best->change.description);
    } else {
        buffer_add(text, "As it stands, ");
    }
    (best && variant_meets_objective(best->variant) ? summary_add_figures
                                                    : summary_add_miss)(text, shown);
    buffer_add(text, ". ");
    cause_add_change(text, shown);
}

static void write_change(Buffer *out, const Remedy *remedy) {
    Buffer text = {.allocator = out->allocator};
    tree_write_json(out, "settings", remedy->change.settings);
    buffer_printf(&text, "%s.", remedy->change.description);
    report_write_text(out, "description", &text);
}

static void write_remedy(Buffer *out, const Remedy *remedy) {
    json_begin_object(out, NULL);
    write_change(out, remedy);
    json_write_bool(out, "meetsObjective", remedy->effect < EFFECT_HELPS);
    json_write_raw(out, "holdsOnOtherSeeds",
                   !remedy->check                   ? "null"
                   : remedy->effect == EFFECT_CURES ? "true"
                                                    : "false");
    report_write_deploy(out, remedy->variant);
    report_write_run(out, "run", remedy->variant);
    json_end_object(out);
}

static void write_failure(Buffer *out, const Remedy *remedy) {
    Buffer text = {.allocator = out->allocator};
    if (remedy->effect == EFFECT_LOSES_WORK) {
        buffer_printf(
            &text, "It loses %s of the tasks that no caller waits for.",
            text_percent(scenario_run_lost_background_fraction(&remedy->variant->run)).text);
    } else if (variant_has_result(remedy->variant)) {
        buffer_add(&text, "With it, ");
        summary_add_state(&text, &remedy->variant->run);
        buffer_add(&text, ".");
    } else {
        buffer_add(&text, "It misses the objective.");
    }
    json_begin_object(out, NULL);
    write_change(out, remedy);
    report_write_text(out, "reason", &text);
    json_end_object(out);
}

static void write_answer(const ScenarioStudy *study, Buffer *out) {
    const RemedyStudy *self = (const RemedyStudy *)study;
    Buffer text = {.allocator = out->allocator};
    draft_warnings_add_doubts(&text, study);
    add_summary(&text, self);
    report_write_text(out, "summary", &text);
    size_t i = 0;
    json_begin_array(out, "remedies");
    for (; i < self->remedies.count && self->remedies.items[i].effect <= EFFECT_HELPS; i++) {
        write_remedy(out, &self->remedies.items[i]);
    }
    json_end_array(out);
    json_begin_array(out, "tried");
    for (; i < self->remedies.count; i++) {
        write_failure(out, &self->remedies.items[i]);
    }
    json_end_array(out);
    report_write_run(out, "run", self->given);
}

static void init(Question *question) {
    static const ScenarioOps OPS = {true, start, next, .write = write_answer, .aim = AIM_OUTCOME};
    scenario_study_init(question, &OPS);
}

const QuestionType QUESTION_REMEDIES = {SCENARIO_QUESTION, .size = sizeof(RemedyStudy),
                                        .init = init};
