// Reads a question's document and options, and makes its variants.
#include "api/study/scenario/study.h"

#include <stdio.h>

#include "api/base/phrases.h"
#include "api/base/tree/path.h"
#include "api/base/tree/yaml.h"
#include "api/base/tree/yaml_edit.h"
#include "api/study/scenario/input/draft_warnings.h"
#include "api/study/scenario/output/warnings.h"

enum { MAX_BUCKETS = 2000, SEARCH_RUNS = 10 };

void scenario_study_init(Question *question, const ScenarioOps *ops) {
    ScenarioStudy *study = (ScenarioStudy *)question;
    study->ops = ops;
    study->document.allocator = question->allocator;
    study->warnings = warnings_empty(question->allocator);
    study->round_share = 1;
    study->failed_part = SIZE_MAX;
}

void scenario_study_destroy(Question *question) {
    ScenarioStudy *study = (ScenarioStudy *)question;
    if (study->ops->destroy) {
        study->ops->destroy(study);
    }
    for (size_t i = 0; i < study->variants.count; i++) {
        scenario_run_destroy(&study->variants.items[i]->run, question->allocator);
        allocator_free(question->allocator, study->variants.items[i], sizeof(Variant));
    }
    ARRAY_FREE(question->allocator, study->variants);
    ARRAY_FREE(question->allocator, study->parts);
    warnings_free(&study->warnings);
    document_free(&study->document);
    buffer_free(&study->text);
}

static json_t *with_settings(json_t *root, json_t *settings, Problem *problem) {
    const char *path;
    json_t *value;
    json_object_foreach (settings, path, value) {
        root = path_set(root, path, value, "objective", problem);
        if (!root) {
            return NULL;
        }
    }
    return root;
}

static bool check_size(const Variant *variant, Problem *problem) {
    const Forecast *forecast = &variant->forecast;
    const Scenario *scenario = &variant->scenario;
    if (!(forecast->largest_request_events <= MAX_REPLICATION_EVENTS)) {
        const Source *source = &scenario->sources[forecast->largest_request_source];
        problem_invalid(problem, scenario->tasks[source->caller.task].name,
                        "takes about %.3g events for one request, because its steps' copies and "
                        "times multiply. A replication may have %.0f million.",
                        forecast->largest_request_events, MAX_REPLICATION_EVENTS / 1e6);
        return problem_within(problem, "tasks");
    }
    if (forecast->events > MAX_REPLICATION_EVENTS) {
        return problem_invalid(
            problem, "seconds",
            "brings about %.3g requests, which take %.3g events, and a replication may have %.0f "
            "million. Simulate less time or less traffic.",
            forecast->requests, forecast->events, MAX_REPLICATION_EVENTS / 1e6);
    }
    return true;
}

bool scenario_study_read_variant(ScenarioStudy *study, json_t *settings, Variant *variant) {
    ScenarioReader reader = {.tables = &study->tables, .problem = &study->problem};
    study->problem.code = PROBLEM_NONE;
    json_t *root = with_settings(study->root, settings, &study->problem);
    bool is_read = root && scenario_read(&reader, root);
    study->has_illegal_pool = reader.has_illegal_pool;
    if (!is_read) {
        return false;
    }
    variant->settings = settings;
    variant->scenario = reader.scenario;
    variant->step_paths = reader.step_paths.items;
    variant->forecast = load_forecast(&variant->scenario);
    return check_size(variant, &study->problem);
}

// One that needs far more events than expected is failing, and a search need not see it through.
static double most_events(const Variant *variant) {
    double generous = fmax(50 * variant->forecast.events, MAX_REPLICATION_EVENTS / 10);
    return fmin(fmin(MAX_REPLICATION_EVENTS, MAX_STUDY_EVENTS / variant->scenario.replications),
                variant->role == VARIANT_REQUIRED ? INFINITY : generous);
}

Variant *scenario_study_add(ScenarioStudy *study, json_t *settings, VariantRole role) {
    Allocator *allocator = study->question.allocator;
    Variant *variant = ARRAY_RESERVE(allocator, study->variants, 1)
                           ? allocator_alloc(allocator, sizeof *variant)
                           : NULL;
    if (!variant) {
        problem_out_of_memory(&study->problem);
        return NULL;
    }
    variant->run = (ScenarioRun){&variant->scenario, .bucket_count = study->bucket_count};
    ARRAY_PUSH(study->variants, variant); // first, because reading may end with a jump
    if (!scenario_study_read_variant(study, settings, variant)) {
        study->variants.count--;
        allocator_free(allocator, variant, sizeof *variant);
        return NULL;
    }
    variant->role = role;
    variant->max_events = (int64_t)most_events(variant);
    return variant;
}

Variant *scenario_study_add_check(ScenarioStudy *study, json_t *settings) {
    const Scenario *given = &study->variants.items[0]->scenario;
    double seed = (double)((given->seed + 1000003) % (UINT64_C(1) << 53));
    double replications = fmin(fmax(2 * given->replications, 10), MAX_REPLICATIONS);
    json_t *all = json_pack("{sfsf}", "seed", seed, "replications", replications);
    json_object_update(all, settings);
    return scenario_study_add(study, all, VARIANT_TRIAL);
}

void scenario_study_show(ScenarioStudy *study, const Variant *variant) {
    if (variant_has_result(variant) && ARRAY_RESERVE(document_scratch(), study->shown, 1)) {
        ARRAY_PUSH(study->shown, variant);
    }
}

static bool read_override(ScenarioStudy *study, const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals) {
        return problem_invalid_option(
            &study->problem, "set",
            "must be PATH=VALUE, as in resources.db.size=20; got \"%.100s\".", text);
    }
    if (equals[1] == '\0') { // as from a shell variable that is not set
        return problem_invalid_option(
            &study->problem, "set",
            "has no value in \"%.100s\". Give one, or null to remove the setting.", text);
    }
    json_t *path = json_stringn_nocheck(text, (size_t)(equals - text));
    json_t *value =
        yaml_read(&study->document, equals + 1, strlen(equals + 1), NULL, &study->problem);
    if (!value && study->problem.code != PROBLEM_OUT_OF_CAPACITY) {
        return problem_invalid_option(&study->problem, "set",
                                      "has a value that is not valid YAML: \"%.100s\".", text);
    }
    if (!value) {
        return false;
    }
    json_object_del(study->overrides,
                    json_string_value(path)); // so that the last one is put in last
    json_object_set_nocheck(study->overrides, json_string_value(path), value);
    return true;
}

// `set` may be given any number of times.
static bool read_options(ScenarioStudy *study) {
    static const Field FIELDS[] = {
        {"series", FIELD_INTEGER, .min = 1, .max = MAX_BUCKETS},
        {"set", .type = FIELD_TEXT},
    };
    Parameters parameters = study->question.parameters;
    Parameter others[MAX_QUERY_PARAMETERS];
    size_t other_count = 0;
    for (size_t i = 0; i < parameters.count; i++) {
        if (strcmp(parameters.items[i].name, "set") != 0) {
            others[other_count++] = parameters.items[i];
        } else if (!read_override(study, parameters.items[i].value)) {
            return false;
        }
    }
    Value values[COUNT_OF(FIELDS)];
    if (!fields_read_parameters(others, other_count, (Fields)FIELDS(FIELDS), values,
                                &study->problem)) {
        return false;
    }
    study->bucket_count = values[0].integer;
    if (study->bucket_count > 0 && study->question.format == ANSWER_CSV) {
        return question_refuse_series_in_csv(&study->problem);
    }
    return true;
}

static bool check_root(const ScenarioStudy *study, Problem *problem) {
    if (json_is_null(study->root)) {
        return problem_set(
            problem, PROBLEM_INVALID, NULL,
            PHRASE_THE_INPUT
            " holds no scenario, which has seconds, tasks and sources." PHRASE_SEND_FILE
                PHRASE_IF_LINE_ENDS_LOST);
    }
    if (!json_is_object(study->root)) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           PHRASE_THE_INPUT
                           " is not a scenario, which is a mapping with seconds, tasks and "
                           "sources. To make one from a log or from metrics, use " HTTP_OR(
                               "/scenarios/draft", "steppool draft") "." PHRASE_IF_FILE_NAME);
    }
    return true;
}

static bool check_search(ScenarioStudy *study) {
    Variant given = {0};
    if (!scenario_study_read_variant(study, json_object(), &given)) {
        return false;
    }
    if (!scenario_has_objective(&given.scenario)) {
        return problem_invalid(&study->problem, "objective",
                               "is missing, and this question needs one. Give p99ResponseMillis, "
                               "meanResponseMillis, failedFraction or recoverySeconds, as in "
                               "objective: {p99ResponseMillis: 500, failedFraction: 0.01}.");
    }
    double events = given.forecast.events * given.scenario.replications;
    if (events * SEARCH_RUNS > MAX_STUDY_EVENTS) {
        return problem_invalid(&study->problem, "seconds",
                               "and replications make about %.3g events a run. This question needs "
                               "many runs, so each may have %.0f million. Lower one of them.",
                               events, MAX_STUDY_EVENTS / SEARCH_RUNS / 1e6);
    }
    if (json_object_size(json_object_get(study->root, "vary")) > 0) {
        warnings_add(&study->warnings, "VARY_IGNORED",
                     "Only a plain run follows vary. This answer is for the settings outside it.");
    }
    return true;
}

static bool begin(void *context) {
    ScenarioStudy *study = context;
    const Buffer *text = &study->text;
    study->overrides = json_object();
    if (!read_options(study)) {
        return false;
    }
    // Deleting the last of a draft's warnings leaves their key empty.
    json_t *root =
        yaml_read(&study->document, text->bytes, text->length, "warnings", &study->problem);
    study->root = root;
    if (!root || !check_root(study, &study->problem)) {
        return false;
    }
    study->root = with_settings(root, study->overrides, &study->problem);
    if (!study->root || (study->ops->is_search && !check_search(study)) ||
        !study->ops->start(study) || !draft_warnings_read(study)) {
        return false;
    }
    scenario_warn_of_unused_parts(study);
    return true;
}

// The path of the setting that the field is in, or that it leads to; NULL if there is none.
static const char *setting_at(json_t *settings, const char *field) {
    const char *path;
    json_t *value;
    json_object_foreach (settings, path, value) {
        if (path_is_within(field, path) || strcmp(field, path) == 0) {
            return path;
        }
    }
    return NULL;
}

void scenario_study_locate(const ScenarioStudy *study, Problem *problem) {
    const Buffer *text = &study->text;
    if (problem->code != PROBLEM_INVALID || problem->line > 0 || !problem->field[0]) {
        return;
    }
    const char *overridden = setting_at(study->overrides, problem->field);
    if (overridden) {
        problem_append(problem, " It comes from {{set}}.");
        return;
    }
    if (!study->root) {
        return;
    }
    const char *varied = setting_at(json_object_get(study->root, "vary"), problem->field);
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", varied ? "vary." : "", varied ? varied : problem->field);
    problem_at_line(problem, yaml_find_line(text->bytes, text->length, path));
}

bool scenario_study_read(Question *question, Problem *problem) {
    ScenarioStudy *study = (ScenarioStudy *)question;
    study->text = question->input;
    question->input = (Buffer){.allocator = study->text.allocator};
    if (document_build(&study->document, begin, study, &study->problem)) {
        return true;
    }
    *problem = study->problem;
    scenario_study_locate(study, problem);
    return false;
}
