// What happens? One run for each combination of the values in `vary`.
#include "api/base/json_writer.h"
#include "api/base/tree/path.h"
#include "api/study/scenario/input/draft_warnings.h"
#include "api/study/scenario/output/report.h"
#include "api/study/scenario/output/summary.h"
#include "api/study/scenario/questions/questions.h"

enum { MAX_RUNS = 1000, MAX_STUDY_REPLICATIONS = 100000, MAX_NAMED_ILLEGAL = 5 };

static bool is_whole_section(const char *path) {
    static const char *const SECTIONS[] = {"pools", "resources", "cpus", "sources"};
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        if (strcmp(path, SECTIONS[i]) == 0) {
            return true;
        }
    }
    return path_is_within(path, "vary") || path_is_within(path, "tune") ||
           path_is_within(path, "warnings");
}

static bool count_combinations(json_t *vary, size_t *count, Problem *problem) {
    double product = 1;
    const char *path;
    json_t *values;
    json_object_foreach (vary, path, values) {
        if (is_whole_section(path)) {
            return problem_invalid(problem, path,
                                   "cannot be varied. Name one setting, as in resources.db.size.");
        }
        if (json_array_size(values) == 0) {
            return problem_invalid(
                problem, path,
                "needs a list of values in vary, as in resources.db.size: [10, 20].");
        }
        product *= (double)json_array_size(values);
    }
    if (product > MAX_RUNS) {
        return problem_invalid(problem, "vary", "makes %.15g combinations, and the limit is %d.",
                               product, MAX_RUNS);
    }
    *count = (size_t)product;
    return true;
}

// The first path of `settings`, before `end`, that is `outer` or lies within it; or NULL.
static const char *path_within(json_t *settings, const char *end, const char *outer) {
    const char *path;
    json_t *value;
    json_object_foreach (settings, path, value) {
        if (path == end) {
            break;
        }
        if (path_is_within(path, outer)) {
            return path;
        }
    }
    return NULL;
}

// A path that `set` gives is no longer varied. Any other setting that would be overwritten is an
// error, and then the result is NULL.
static json_t *paths_to_vary(ScenarioStudy *study) {
    json_t *vary = json_object_get(study->root, "vary");
    json_t *kept = json_object();
    const char *path;
    json_t *values;
    json_object_foreach (vary, path, values) {
        const char *inner = path_within(study->overrides, NULL, path);
        if (inner && path_is_within(path, inner)) {
            continue;
        }
        inner = inner ? inner : path_within(vary, path, path);
        if (inner) {
            problem_invalid(&study->problem, path,
                            "is in vary, and would overwrite %.200s. Give only one of them.",
                            inner);
            return NULL;
        }
        json_object_set_nocheck(kept, path, values);
    }
    return kept;
}

// Reads `number` as digits, one for each path, so the last path changes fastest.
static json_t *combination(json_t *vary, size_t number, size_t count) {
    json_t *settings = json_object();
    const char *path;
    json_t *values;
    json_object_foreach (vary, path, values) {
        count /= json_array_size(values);
        json_object_set_nocheck(settings, path, json_array_get(values, number / count));
        number %= count;
    }
    return settings;
}

static void name_illegal(ScenarioStudy *study, json_t *settings, size_t illegal_count) {
    if (illegal_count == 1) {
        warnings_add(&study->warnings, "ILLEGAL_COMBINATIONS", "Left out what is no legal pool.");
    }
    if (illegal_count <= MAX_NAMED_ILLEGAL) {
        warnings_append(&study->warnings, " With %s, %s", text_settings(settings).text,
                        study->problem.detail);
    }
}

// Events that nobody expected are shared out in proportion to those that are expected.
static bool share_events(ScenarioStudy *study) {
    double events = 0;
    double replications = 0;
    for (size_t i = 0; i < study->variants.count; i++) {
        const Variant *variant = study->variants.items[i];
        events += (variant->forecast.events + 1) * variant->scenario.replications;
        replications += variant->scenario.replications;
    }
    if (events > MAX_STUDY_EVENTS || replications > MAX_STUDY_REPLICATIONS) {
        return problem_invalid(&study->problem, study->variants.count > 1 ? "vary" : "replications",
                               "makes %.0f replications with about %.3g events in all, and the "
                               "limits are %d and %.0f million.",
                               replications, events, MAX_STUDY_REPLICATIONS,
                               MAX_STUDY_EVENTS / 1e6);
    }
    for (size_t i = 0; i < study->variants.count; i++) {
        Variant *variant = study->variants.items[i];
        double share = (variant->forecast.events + 1) / events;
        variant->max_events = llround(fmin(MAX_REPLICATION_EVENTS, share * MAX_STUDY_EVENTS));
    }
    return true;
}

static bool start(ScenarioStudy *study) {
    json_t *vary = paths_to_vary(study);
    size_t count = 0;
    size_t illegal_count = 0;
    if (!vary || !count_combinations(vary, &count, &study->problem)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        json_t *settings = combination(vary, i, count);
        Variant *variant = scenario_study_add(study, settings, VARIANT_REQUIRED);
        if (!variant && (!study->has_illegal_pool || ++illegal_count == count)) {
            return false;
        }
        if (!variant) {
            name_illegal(study, settings, illegal_count);
        }
        scenario_study_show(study, variant);
    }
    if (illegal_count > MAX_NAMED_ILLEGAL) {
        warnings_append(&study->warnings, " And %zu more.", illegal_count - MAX_NAMED_ILLEGAL);
    }
    study->main_variant = study->variants.count == 1 ? study->variants.items[0] : NULL;
    return share_events(study);
}

// Meeting the objective comes first, then fewer failures, then a lower p99.
static bool is_better(const ScenarioRun *a, const ScenarioRun *b) {
    const double noticeable = 0.0005;
    double more_failed = scenario_run_failed_fraction(a) - scenario_run_failed_fraction(b);
    if (scenario_run_meets_objective(a) != scenario_run_meets_objective(b)) {
        return scenario_run_meets_objective(a);
    }
    if (fabs(more_failed) > noticeable) {
        return more_failed < 0;
    }
    return a->sources[summary_slowest_source(a)].response.p99_micros <
           b->sources[summary_slowest_source(b)].response.p99_micros;
}

static void add_comparison(Buffer *text, const ScenarioStudy *study) {
    size_t count = study->variants.count;
    const Variant *best = study->variants.items[0];
    const Variant *worst = study->variants.items[count - 1];
    size_t meeting = 0;
    for (size_t i = 0; i < count; i++) {
        const Variant *variant = study->variants.items[i];
        meeting += variant_meets_objective(variant);
        best = is_better(&variant->run, &best->run) ? variant : best;
        worst = is_better(&worst->run, &variant->run) ? variant : worst;
    }
    if (scenario_has_objective(&best->scenario)) {
        buffer_printf(text, "%zu of the %zu settings %s the objective. ", meeting, count,
                      meeting == 1 ? "meets" : "meet");
    }
    buffer_printf(text, "The best is %s, where ", text_settings(best->settings).text);
    summary_add_state(text, &best->run);
    buffer_printf(text, ". The worst is %s, where ", text_settings(worst->settings).text);
    summary_add_state(text, &worst->run);
    buffer_add(text, ".");
    if (best->run.deadlocked_replications == 0 && best->run.deadlock_risk.station != NO_STATION) {
        buffer_add(text, " Even the best can deadlock.");
    }
}

static void write_answer(const ScenarioStudy *study, Buffer *out) {
    Buffer text = {.allocator = out->allocator};
    draft_warnings_add_doubts(&text, study);
    if (study->main_variant) {
        summary_add_run(&text, &study->main_variant->run);
    } else {
        add_comparison(&text, study);
    }
    report_write_text(out, "summary", &text);
    json_begin_array(out, "runs");
    for (size_t i = 0; i < study->variants.count; i++) {
        report_write_run(out, NULL, study->variants.items[i]);
    }
    json_end_array(out);
}

static void init(Question *question) {
    static const ScenarioOps OPS = {.start = start, .write = write_answer, .aim = AIM_OUTCOME};
    scenario_study_init(question, &OPS);
}

const QuestionType QUESTION_RUN = {SCENARIO_QUESTION, .size = sizeof(ScenarioStudy), .init = init};
