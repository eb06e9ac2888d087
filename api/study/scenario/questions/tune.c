// How small can these be? One search at the scenario's own times, and one with every step slower.
#include "api/base/json_writer.h"
#include "api/base/tree/output.h"
#include "api/study/scenario/input/draft_warnings.h"
#include "api/study/scenario/output/cause.h"
#include "api/study/scenario/output/report.h"
#include "api/study/scenario/output/summary.h"
#include "api/study/scenario/output/warnings.h"
#include "api/study/scenario/questions/questions.h"
#include "api/study/scenario/questions/tuned_settings.h"

enum { AS_GIVEN, IF_SLOWER, SEARCH_KINDS };

typedef struct {
    ScenarioStudy study;
    TunedSettings tuned;
    double duration_factor;
    size_t searches_done;
    TuneSearch searches[SEARCH_KINDS];
    const Variant *found[SEARCH_KINDS];
    json_t *settings[SEARCH_KINDS];
    const Variant *today[SEARCH_KINDS]; // the given settings; NULL if nothing is compared with them
    const Variant *check;               // of the settings to deploy, on other seeds
    // Where a search finds nothing, the run at the highest values shows why.
    bool is_explaining;
    const Variant *highest;
} TuneStudy;

static Variant *add_point(TuneStudy *self, size_t kind, const TunePoint *point, VariantRole role) {
    json_t *settings = tuned_settings_at(&self->tuned, self->study.root, point);
    if (kind == IF_SLOWER) {
        json_object_set_nocheck(settings, "durationFactor",
                                json_real(self->duration_factor * SLOWDOWN));
    }
    return scenario_study_add(&self->study, settings, role);
}

static void begin_search(TuneStudy *self, size_t kind, TunePoint first) {
    const TunedSettings *tuned = &self->tuned;
    self->searches[kind] = (TuneSearch){self->study.question.allocator, tuned->count, tuned->low,
                                        tuned->high, .first = first};
}

static bool has_unjudged_work(const ScenarioRun *run) {
    for (int i = 0; i < run->scenario->source_count; i++) {
        if (!run->scenario->sources[i].objective.is_given) {
            return true;
        }
    }
    return run->totals.background_tasks > 0;
}

static void record_answer(TuneStudy *self, size_t kind) {
    const TuneTrial *answer = &self->searches[kind].trials.items[self->searches[kind].answer];
    self->found[kind] = answer->owner;
    self->settings[kind] = tuned_settings_at(&self->tuned, self->study.root, &answer->point);
    if (kind == AS_GIVEN) {
        begin_search(self, IF_SLOWER, answer->point);
        if (has_unjudged_work(&self->found[kind]->run)) {
            json_t *slower = json_pack("{sf}", "durationFactor", self->duration_factor * SLOWDOWN);
            self->today[IF_SLOWER] = scenario_study_add(&self->study, slower, VARIANT_OPTIONAL);
        }
    } else {
        self->check = scenario_study_add_check(&self->study, self->settings[IF_SLOWER]);
    }
}

// Users who are served more slowly do not fail: they send less.
static bool slows_unjudged_users(const ScenarioRun *run, const ScenarioRun *given) {
    const double most_of_it = 0.9;
    for (int i = 0; i < run->scenario->source_count; i++) {
        if (!run->scenario->sources[i].objective.is_given &&
            (double)run->totals.sources[i].requests <
                most_of_it * (double)given->totals.sources[i].requests) {
            return true;
        }
    }
    return false;
}

// Whether it loses work that the objective does not count, and that today's settings do not lose.
static bool loses_unjudged_work(const ScenarioRun *run, const ScenarioRun *given) {
    const double noticeable = 0.001;
    for (int i = 0; i < run->scenario->source_count; i++) {
        if (!run->scenario->sources[i].objective.is_given &&
            source_counts_failed_fraction(&run->totals.sources[i]) >
                source_counts_failed_fraction(&given->totals.sources[i]) + noticeable) {
            return true;
        }
    }
    return scenario_run_lost_background_fraction(run) >
           scenario_run_lost_background_fraction(given) + noticeable;
}

// If the objective is missed today, slowing the other users down may be the very cure.
static bool passes(const TuneStudy *self, size_t kind, const Variant *variant) {
    const Variant *today = self->today[kind];
    if (!variant_can_be_answer(variant) || !variant_has_result(today)) {
        return variant_can_be_answer(variant);
    }
    return !loses_unjudged_work(&variant->run, &today->run) &&
           !(variant_meets_objective(self->today[AS_GIVEN]) &&
             slows_unjudged_users(&variant->run, &today->run));
}

// Takes the search one step on. A point that is no legal scenario counts as a miss.
static TuneStatus advance(TuneStudy *self, size_t kind) {
    TuneSearch *search = &self->searches[kind];
    for (size_t i = search->judged_count; i < search->trials.count; i++) {
        search->trials.items[i].meets = passes(self, kind, search->trials.items[i].owner);
    }
    TuneStatus status = tune_search_advance(search);
    for (size_t i = search->judged_count; status == TUNE_NEEDS_TRIALS && i < search->trials.count;
         i++) {
        TuneTrial *trial = &search->trials.items[i];
        trial->owner = add_point(self, kind, &trial->point, VARIANT_TRIAL);
        if (scenario_study_is_out_of_memory(&self->study)) {
            return TUNE_OUT_OF_MEMORY;
        }
    }
    return status;
}

static bool passed_by_luck(const TuneStudy *self) {
    return self->check && !variant_meets_objective(self->check);
}

static void conclude(TuneStudy *self) {
    ScenarioStudy *study = &self->study;
    scenario_study_show(study, self->found[AS_GIVEN] ? self->found[AS_GIVEN] : self->highest);
    scenario_study_show(study, self->found[IF_SLOWER]);
    study->main_variant = study->shown.count > 0 ? study->shown.items[0] : NULL;
    const Variant *answer = self->found[self->found[IF_SLOWER] ? IF_SLOWER : AS_GIVEN];
    if (answer) {
        scenario_warn_of_widened_lock(&study->warnings, &self->today[AS_GIVEN]->scenario,
                                      &answer->scenario);
    }
    if (passed_by_luck(self)) {
        warnings_add(&study->warnings, "UNSTABLE_ANSWER",
                     "settingsIfSlower miss the objective on other seeds, even at today's times. "
                     "Raise replications or seconds, and ask again.");
    }
}

static bool next(ScenarioStudy *study) {
    TuneStudy *self = (TuneStudy *)study;
    while (study->planned_count == study->variants.count && self->searches_done < SEARCH_KINDS &&
           !self->is_explaining) {
        TuneStatus status = advance(self, self->searches_done);
        if (status == TUNE_OUT_OF_MEMORY) {
            return problem_out_of_memory(&study->problem);
        }
        if (status == TUNE_FOUND) {
            record_answer(self, self->searches_done++);
        } else if (status == TUNE_NOT_FOUND) {
            self->is_explaining = true;
            self->highest =
                add_point(self, self->searches_done, &self->tuned.high, VARIANT_OPTIONAL);
        }
    }
    if (study->planned_count == study->variants.count) {
        conclude(self);
    }
    return !scenario_study_is_out_of_memory(study);
}

// The scenario as it stands is run first, so that what is wrong with it is told, and is not taken
// for a miss at every size.
static bool start(ScenarioStudy *study) {
    enum { USUAL_ROUNDS = 25 };
    TuneStudy *self = (TuneStudy *)study;
    if (!tuned_settings_read(&self->tuned, study)) {
        return false;
    }
    const Variant *given = scenario_study_add(study, json_object(), VARIANT_REQUIRED);
    if (!given) {
        return false;
    }
    self->today[AS_GIVEN] = given;
    self->duration_factor = given->scenario.duration_factor;
    study->round_share = 1.0 / USUAL_ROUNDS;
    begin_search(self, AS_GIVEN, self->tuned.given);
    return true;
}

static void add_reason(Buffer *text, const TuneStudy *self) {
    const TuneSearch *search = &self->searches[self->searches_done];
    buffer_add(text, self->found[AS_GIVEN] ? "If steps take 25% longer, no" : "No");
    if (tune_search_is_exhaustive(search)) {
        buffer_add(text, " setting in these ranges meets the objective");
    } else {
        buffer_printf(text, "ne of %zu settings across these ranges meets the objective",
                      search->trials.count);
    }
    if (!variant_has_result(self->highest)) {
        buffer_add(text, ".");
        return;
    }
    if (variant_can_be_answer(self->highest)) {
        buffer_add(text, " without losing more of the work that it does not count. Give every "
                         "source an objective, or widen the ranges.");
        return;
    }
    buffer_add(text, ": at the highest values, ");
    summary_add_miss(text, &self->highest->run);
    buffer_add(text, ". ");
    cause_add_change(text, &self->highest->run);
}

static void add_verdict(Buffer *text, const TuneStudy *self) {
    const ScenarioRun *run = &self->found[IF_SLOWER]->run;
    LongText settings = text_settings(self->settings[IF_SLOWER]);
    if (run->deadlock_risk.station != NO_STATION || passed_by_luck(self)) {
        buffer_printf(text, "Do not rely on %s: it meets the objective in these runs, but %s.",
                      settings.text,
                      passed_by_luck(self) ? "not on other seeds" : "partly by luck");
        cause_add_deadlock_risk(text, run);
        buffer_add(text, " ");
    } else {
        buffer_printf(text, "%s %s, which meets the objective even if steps take 25%% longer. ",
                      warnings_first_doubt(&self->study.warnings) ? "If the draft is right, deploy"
                                                                  : "Deploy",
                      settings.text);
    }
}

static void add_summary(Buffer *text, const TuneStudy *self) {
    if (self->found[IF_SLOWER]) {
        add_verdict(text, self);
    }
    if (self->found[AS_GIVEN]) {
        buffer_printf(text, "The least that meets %s, with no headroom, is %s, where ",
                      self->found[IF_SLOWER] ? "it today" : "the objective",
                      text_settings(self->settings[AS_GIVEN]).text);
        summary_add_figures(text, &self->found[AS_GIVEN]->run);
        buffer_add(text, self->is_explaining ? ". " : ".");
    }
    if (self->is_explaining) {
        add_reason(text, self);
    }
}

static void write_ranges(Buffer *out, const TunedSettings *tuned) {
    json_begin_array(out, "tune");
    for (size_t i = 0; i < tuned->count; i++) {
        json_begin_object(out, NULL);
        json_write_string(out, "path", tuned->paths[i]);
        json_write_int(out, "min", tuned->low.values[i]);
        json_write_int(out, "max", tuned->high.values[i]);
        json_end_object(out);
    }
    json_end_array(out);
}

static void write_answer(const ScenarioStudy *study, Buffer *out) {
    const TuneStudy *self = (const TuneStudy *)study;
    Buffer text = {.allocator = out->allocator};
    draft_warnings_add_doubts(&text, study);
    add_summary(&text, self);
    report_write_text(out, "summary", &text);
    tree_write_json(out, "settings", self->settings[AS_GIVEN]);
    tree_write_json(out, "settingsIfSlower", self->settings[IF_SLOWER]);
    if (self->is_explaining) {
        add_reason(&text, self);
        report_write_text(out, "reason", &text);
    }
    report_write_bottleneck(out, study->main_variant);
    write_ranges(out, &self->tuned);
    report_write_deploy(out, self->found[IF_SLOWER]);
    report_write_run(out, "run", study->main_variant);
    report_write_run(out, "runIfSlower", self->found[IF_SLOWER]);
}

static void destroy(ScenarioStudy *study) {
    for (size_t kind = 0; kind < SEARCH_KINDS; kind++) {
        tune_search_destroy(&((TuneStudy *)study)->searches[kind]);
    }
}

static void init(Question *question) {
    static const ScenarioOps OPS = {true, start, next, write_answer, destroy, .aim = AIM_SIZES};
    scenario_study_init(question, &OPS);
}

const QuestionType QUESTION_TUNE = {SCENARIO_QUESTION, .size = sizeof(TuneStudy), .init = init};
