#include "api/study/scenario/questions/tuned_settings.h"

#include "api/base/tree/path.h"

static const char CORE[] = "corePoolSize";
static const char MAXIMUM[] = "maximumPoolSize";

static bool is_tuned(const TunedSettings *tuned, const char *path) {
    for (size_t i = 0; i < tuned->count; i++) {
        if (path_is_within(path, tuned->paths[i])) {
            return true;
        }
    }
    return false;
}

static void add_setting(TunedSettings *tuned, json_t *root, const char *path, int64_t low,
                        int64_t high) {
    json_t *given = path_get(root, path);
    double value = json_is_number(given) ? json_number_value(given) : (double)high;
    tuned->paths[tuned->count] = path;
    tuned->low.values[tuned->count] = low;
    tuned->high.values[tuned->count] = high;
    tuned->given.values[tuned->count++] = llround(fmin(fmax(value, (double)low), (double)high));
}

static void add_partner(json_t *settings, const TunedSettings *tuned, json_t *root,
                        const char *path, double value) {
    const char *key = strrchr(path, '.');
    bool is_core = key && strcmp(key + 1, CORE) == 0;
    if (!key || !path_is_within(path, "pools") || (!is_core && strcmp(key + 1, MAXIMUM) != 0)) {
        return;
    }
    const char *partner =
        document_printf("%.*s.%s", (int)(key - path), path, is_core ? MAXIMUM : CORE);
    json_t *other = path_get(root, partner);
    if (json_is_number(other) && !is_tuned(tuned, partner) &&
        (is_core ? tuned->has_fixed_pools || json_number_value(other) < value
                 : json_number_value(other) > value)) {
        json_object_set_nocheck(settings, partner, json_real(value));
    }
}

json_t *tuned_settings_at(const TunedSettings *tuned, json_t *root, const TunePoint *point) {
    json_t *settings = json_object();
    for (size_t i = 0; i < tuned->count; i++) {
        json_object_set_nocheck(settings, tuned->paths[i], json_real((double)point->values[i]));
        add_partner(settings, tuned, root, tuned->paths[i], (double)point->values[i]);
    }
    return settings;
}

// Sizes that do not go together only rule out some points.
static bool check_value(ScenarioStudy *study, const char *path, int64_t value, const char *field) {
    Variant variant = {0};
    json_t *settings = json_object();
    json_object_set_nocheck(settings, path, json_real((double)value));
    if (scenario_study_read_variant(study, settings, &variant) || study->has_illegal_pool) {
        return true;
    }
    Problem cause = study->problem;
    return problem_invalid(&study->problem, field, "cannot be tried: %s", cause.detail);
}

static bool read_setting(TunedSettings *tuned, ScenarioStudy *study, json_t *object) {
    enum { PATH, MIN, MAX, COUNT };
    static const Field MEMBERS[COUNT] = {
        [PATH] = {"path", FIELD_TEXT, .required = true},
        [MIN] = {"min", FIELD_INTEGER, .min = 0, .max = INT32_MAX},
        [MAX] = {"max", FIELD_INTEGER, true, .min = 0, .max = INT32_MAX},
    };
    Value values[COUNT];
    if (!fields_read_object(object, (Fields)FIELDS(MEMBERS), values, &study->problem)) {
        return false;
    }
    const char *path = values[PATH].text;
    int64_t low = value_integer_or(values[MIN], 1);
    if (values[MAX].integer < low) {
        return problem_invalid(&study->problem, "max", "must be at least min.");
    }
    if (is_tuned(tuned, path)) {
        return problem_invalid(&study->problem, "path", "is tuned twice; give it once.");
    }
    if (strcmp(path, "durationFactor") == 0 || path_is_within(path, "vary") ||
        path_is_within(path, "tune")) {
        return problem_invalid(&study->problem, "path",
                               "must name a size, as in resources.db.size.");
    }
    add_setting(tuned, study->root, path, low, values[MAX].integer);
    return check_value(study, path, values[MAX].integer, "path") &&
           check_value(study, path, low, "min");
}

// The setting that decides how many threads a pool works with. A JDK pool with a queue stays at its
// core size until the queue is full.
static const char *size_key(const Station *station) {
    if (station->kind == STATION_RESOURCE) {
        return "size";
    }
    bool grows =
        station->config.model == MODEL_TOMCAT || station->config.queue_capacity == QUEUE_HAND_OFF;
    return grows ? MAXIMUM : CORE;
}

// Nothing would keep the other stations from shrinking to 1.
static StationSet stations_behind_objectives(const Scenario *scenario) {
    Structure structure;
    structure_init(&structure, scenario);
    StationSet used = {0};
    for (int i = 0; i < scenario->source_count; i++) {
        if (scenario->sources[i].objective.is_given) {
            station_set_add_all(&used, &structure.reached[scenario->sources[i].caller.task]);
        }
    }
    return structure_limits(&structure, &used);
}

// Resources come first, so that they are lowered first: a connection costs more than a thread.
static bool choose_settings(TunedSettings *tuned, ScenarioStudy *study) {
    enum { HEADROOM = 4 };
    Variant given = {0};
    if (!scenario_study_read_variant(study, json_object(), &given)) {
        return false;
    }
    const Scenario *scenario = &given.scenario;
    StationSet judged = stations_behind_objectives(scenario);
    tuned->has_fixed_pools = true;
    for (int kind = STATION_RESOURCE; kind >= STATION_POOL; kind--) {
        for (int i = 0; i < scenario->station_count; i++) {
            const Station *station = &scenario->stations[i];
            double share = given.forecast.peak.shares[i];
            if ((int)station->kind != kind || share == 0 || !station_set_has(&judged, i)) {
                continue;
            }
            if (tuned->count == MAX_TUNED) {
                return problem_invalid(
                    &study->problem, "tune",
                    "is required, because there are more than %d sizes to choose from.", MAX_TUNED);
            }
            const char *path = document_printf("%s.%s.%s", STATION_SECTIONS[kind], station->name,
                                               size_key(station));
            double most = fmin(HEADROOM * fmax(station->capacity * fmax(share, 1), HEADROOM),
                               MAX_CORE_THREADS);
            add_setting(tuned, study->root, path, 1, (int64_t)most);
        }
    }
    if (tuned->count == 0) {
        return problem_invalid(
            &study->problem, "tune",
            "is required, because the sources with an objective use no pool or resource.");
    }
    return true;
}

bool tuned_settings_read(TunedSettings *tuned, ScenarioStudy *study) {
    json_t *list = json_object_get(study->root, "tune");
    if (!json_is_array(list)) {
        return choose_settings(tuned, study);
    }
    if (json_array_size(list) == 0 || json_array_size(list) > MAX_TUNED) {
        return problem_invalid(
            &study->problem, "tune",
            "must have from 1 to %d items, such as {path: resources.db.size, min: 1, max: 50}.",
            MAX_TUNED);
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!read_setting(tuned, study, json_array_get(list, i))) {
            return problem_within(&study->problem, "tune[%zu]", i);
        }
    }
    return true;
}
