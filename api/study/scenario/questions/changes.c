#include "api/study/scenario/questions/changes.h"

#include <ctype.h>

#include "api/study/scenario/output/text.h"
#include "core/scenario/search/capacity.h"
#include "core/scenario/structure.h"

// Only the most loaded stations are tried, so that a large scenario costs no more runs.
enum { MOST_STATIONS = 5 };

static const double NEARLY_FULL = 0.7;

typedef struct {
    const Variant *given;
    const ScenarioRun *run;
    DeadlockRisk risk;
    double patience_millis; // how long a response may take
    Changes changes;

    // The station in question.
    const Station *station;
    const StationCounts *counts;
    const StationResult *result;
    StationPath path;
} Proposal;

static void propose(Proposal *proposal, json_t *settings, const char *description) {
    for (size_t i = 0; i < proposal->changes.count; i++) {
        if (json_equal(proposal->changes.items[i].settings, settings)) {
            return;
        }
    }
    if (json_object_size(settings) > 0 && ARRAY_RESERVE(document_scratch(), proposal->changes, 1)) {
        ARRAY_PUSH(proposal->changes, ((Change){settings, description}));
    }
}

static json_t *with(json_t *settings, const char *parent, const char *key, json_t *value) {
    json_object_set_nocheck(settings, document_printf("%s.%s", parent, key), value);
    return settings;
}

static json_t *setting(const Proposal *proposal, const char *key, double value) {
    return with(json_object(), proposal->path.text, key, json_real(value));
}

// A JDK pool with a queue works at its core size, so that is what is raised.
static json_t *pool_size_settings(const Proposal *proposal, double size) {
    const Config *config = &proposal->station->config;
    json_t *settings = json_object();
    bool works_at_core = config->model == MODEL_JDK && config->queue_capacity != QUEUE_HAND_OFF;
    if (size < (double)config->core_size || (works_at_core && size > proposal->station->capacity)) {
        with(settings, proposal->path.text, "corePoolSize", json_real(size));
    }
    return with(settings, proposal->path.text, "maximumPoolSize", json_real(size));
}

static void propose_size(Proposal *proposal, double size) {
    static const char *const KEYS[] = {[STATION_RESOURCE] = "size", [STATION_CPU] = "cores"};
    const Station *station = proposal->station;
    size = fmax(ceil(size), 1);
    if (size == station->capacity || size > MAX_CORE_THREADS) {
        return;
    }
    json_t *settings = station->kind == STATION_POOL ? pool_size_settings(proposal, size)
                                                     : setting(proposal, KEYS[station->kind], size);
    propose(proposal, settings,
            document_printf("%s %s from %s to %s", size > station->capacity ? "Raise" : "Lower",
                            proposal->path.text, text_number(station->capacity).text,
                            text_units(station, size).text));
}

static void propose_larger(Proposal *proposal, int index) {
    double size = proposal->station->capacity;
    propose_size(proposal, 2 * size);
    propose_size(proposal, fmax(4 * size, 1.5 * proposal->result->peak_load * size));
    if (proposal->risk.station == index && isfinite(proposal->risk.most_held)) {
        propose_size(proposal, proposal->risk.most_held + 1);
    }
}

// Fewer threads or permits keep a crowd away from what lies behind them.
static void propose_smaller(Proposal *proposal, int index) {
    const Scenario *scenario = proposal->run->scenario;
    double size = proposal->station->capacity;
    double largest =
        proposal->station->kind == STATION_POOL ? (double)proposal->counts->largest_size : size;
    double needed = 2 * proposal->result->load * size;
    propose_size(proposal, needed < largest ? needed : largest / 2);
    if (proposal->risk.station != NO_STATION && proposal->risk.station != index) {
        propose_size(proposal, fmin(scenario->stations[proposal->risk.station].capacity - 1, size));
    }
}

static void propose_queue(Proposal *proposal, double places) {
    int64_t capacity = proposal->station->config.queue_capacity;
    bool is_shorter = capacity == QUEUE_UNBOUNDED || places < (double)capacity;
    propose(proposal, setting(proposal, "queueCapacity", places),
            document_printf("%s the queue of %s to %s tasks", is_shorter ? "Limit" : "Lengthen",
                            proposal->path.text, text_number(places).text));
}

static void propose_failing_fast(Proposal *proposal) {
    const Station *pool = proposal->station;
    const int64_t *counts = proposal->counts->counts;
    double millis = ceil(capacity_round(proposal->patience_millis / 4));
    double rate = scenario_run_per_second(proposal->run, counts[COUNT_SUBMITTED]);
    double places = ceil(capacity_round(fmax(rate * millis / 2000, 1)));
    int64_t capacity = pool->config.queue_capacity;
    if (capacity == QUEUE_UNBOUNDED || places < (double)capacity) {
        propose_queue(proposal, places);
    }
    if (capacity != QUEUE_UNBOUNDED &&
        counts[COUNT_SUBMITTED] > counts[COUNT_STARTED] + counts[COUNT_EXPIRED]) {
        propose_queue(proposal, fmax(4 * (double)capacity, places));
    }
    if (capacity == QUEUE_HAND_OFF) {
        return;
    }
    if (millis * 1000 < (double)pool->max_wait_micros) {
        propose(proposal, setting(proposal, "maxQueueMillis", millis),
                document_printf("Fail tasks that have queued for %s for over %s",
                                proposal->path.text, text_micros(millis * 1000).text));
    }
    if (pool->queue_order == QUEUE_FIFO) {
        propose(
            proposal, with(json_object(), proposal->path.text, "queueOrder", json_string("LIFO")),
            document_printf("Run the newest task in the queue of %s first", proposal->path.text));
    }
}

static void propose_shorter_wait(Proposal *proposal, double millis) {
    millis = ceil(capacity_round(millis));
    if (millis * 1000 < (double)proposal->station->max_wait_micros) {
        propose(proposal, setting(proposal, "timeoutMillis", millis),
                document_printf("Wait at most %s for %s", text_micros(millis * 1000).text,
                                proposal->path.text));
    }
}

// A bulkhead: enough permits for the usual traffic, and no waiting. Then a slow resource cannot
// take all the threads of a pool that has other work too.
static void propose_bulkhead(Proposal *proposal) {
    double usual = proposal->result->load * proposal->station->capacity;
    double size = fmin(ceil(usual + 4 * sqrt(usual) + 1), proposal->station->capacity);
    json_t *settings =
        size < proposal->station->capacity ? setting(proposal, "size", size) : json_object();
    propose(proposal, with(settings, proposal->path.text, "timeoutMillis", json_real(0)),
            document_printf("Let %s tasks use %s at once, and fail the others without a wait",
                            text_number(size).text, proposal->path.text));
}

// Tasks that are called from their own pool move to a new one, where they cannot be locked out.
static void propose_separate_pool(Proposal *proposal, int pool) {
    const Scenario *scenario = proposal->run->scenario;
    const Step *end = scenario_last_step(scenario, proposal->risk.task);
    const char *name = document_printf("%.50s-inner", proposal->station->name);
    json_t *settings = json_object();
    for (const Step *step = scenario_first_step(scenario, proposal->risk.task); step < end;
         step++) {
        if (step->kind == STEP_CALL && scenario->tasks[step->caller.task].pool == pool) {
            with(settings, document_printf("tasks.%s", scenario->tasks[step->caller.task].name),
                 "pool", json_string(name));
        }
    }
    if (json_object_size(settings) > 0 &&
        scenario_find_station(scenario, STATION_POOL, name) == NO_STATION) {
        double size = fmin(2 * proposal->station->capacity, MAX_CORE_THREADS);
        propose(proposal, with(settings, "pools", name, json_pack("{sf}", "corePoolSize", size)),
                document_printf("Move the inner tasks of tasks.%s to a new pool of %s threads",
                                scenario->tasks[proposal->risk.task].name, text_number(size).text));
    }
}

static bool has_filled(const StationCounts *counts) {
    return counts->largest_queue > 0 || counts->shed > 0 || counts->queued_micros[QUARTERS - 1] > 0;
}

static void propose_for_station(Proposal *proposal, int index) {
    const ScenarioRun *run = proposal->run;
    proposal->station = &run->scenario->stations[index];
    proposal->counts = &run->totals.stations[index];
    proposal->result = &run->stations[index];
    proposal->path = text_station(run->scenario, index);
    // A station may look idle only because a smaller one in front holds the traffic back.
    if (has_filled(proposal->counts) || proposal->result->peak_load > NEARLY_FULL) {
        propose_larger(proposal, index);
    }
    if (proposal->station->kind != STATION_CPU) {
        propose_smaller(proposal, index);
    }
    if (proposal->station->kind == STATION_POOL) {
        propose_failing_fast(proposal);
    } else if (proposal->station->kind == STATION_RESOURCE && has_filled(proposal->counts)) {
        propose_shorter_wait(proposal, proposal->patience_millis / 3);
        propose_shorter_wait(proposal, proposal->patience_millis / 20);
    }
    if (proposal->station->kind == STATION_POOL && proposal->risk.station == index) {
        propose_separate_pool(proposal, index);
    }
    if (proposal->station->kind == STATION_RESOURCE && run->scenario->source_count > 1 &&
        proposal->station->max_wait_micros > 0) {
        propose_bulkhead(proposal);
    }
}

// The same change for every caller that retries, unless its own value is lower already.
static json_t *retry_settings(const Variant *given, bool is_budget, double value) {
    const Scenario *scenario = &given->scenario;
    json_t *settings = json_object();
    for (int i = 0; i < scenario->source_count + scenario->step_count; i++) {
        int step = i - scenario->source_count;
        const Caller *caller =
            step < 0 ? &scenario->sources[i].caller : &scenario->steps[step].caller;
        if (caller->retries > 0 && (!is_budget || caller->retry_budget > value)) {
            with(settings,
                 step < 0 ? document_printf("sources.%s", scenario->sources[i].name)
                          : given->step_paths[step],
                 is_budget ? "retryBudget" : "retries", json_real(value));
        }
    }
    return settings;
}

static double patience_millis(const Scenario *scenario) {
    double millis = INFINITY;
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        const double *limits = source->objective.limits;
        millis = fmin(millis, fmin(limits[LIMIT_P99_RESPONSE], 2 * limits[LIMIT_MEAN_RESPONSE]));
        if (source->caller.timeout_micros != NEVER) {
            millis = fmin(millis, (double)source->caller.timeout_micros / 1000);
        }
    }
    return isfinite(millis) ? fmax(millis, 1) : 1000;
}

static double urgency(const ScenarioRun *run, int station) {
    const double first = 1e18;
    return station == run->bottleneck
               ? first
               : run->stations[station].peak_load + has_filled(&run->totals.stations[station]);
}

Changes changes_propose(const Variant *given) {
    const ScenarioRun *run = &given->run;
    Structure structure;
    structure_init(&structure, &given->scenario);
    Proposal proposal = {given, run, structure_deadlock_risk(&structure),
                         .patience_millis = patience_millis(&given->scenario)};
    StationSet done = {0};
    for (int count = 0; count < MOST_STATIONS; count++) {
        int next = NO_STATION;
        for (int i = 0; i < given->scenario.station_count; i++) {
            if (!station_set_has(&done, i) &&
                urgency(run, i) > (next == NO_STATION ? 0 : urgency(run, next))) {
                next = i;
            }
        }
        if (next != NO_STATION) {
            station_set_add(&done, next);
            propose_for_station(&proposal, next);
        }
    }
    propose(&proposal, retry_settings(given, true, 0.1),
            "Allow only one retry for every ten requests");
    propose(&proposal, retry_settings(given, false, 0), "Stop retrying");
    return proposal.changes;
}

bool changes_are_compatible(const Change *a, const Change *b) {
    const char *path;
    json_t *value;
    json_object_foreach (a->settings, path, value) {
        if (json_object_get(b->settings, path)) {
            return false;
        }
    }
    return true;
}

Change changes_combine(const Change *a, const Change *b) {
    json_t *settings = json_copy(a->settings);
    json_object_update(settings, b->settings);
    return (Change){settings,
                    document_printf("%s, and %c%s", a->description,
                                    tolower((unsigned char)b->description[0]), b->description + 1)};
}
