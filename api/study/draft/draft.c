#include "api/study/draft/draft.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

#include "api/base/clock.h"

enum {
    FEWEST_NAMED_REQUESTS = 20,
    STEADY_REQUESTS = 20000,
    MOST_REQUESTS_AT_LIMIT = 600000,
    TIMES_TO_SETTLE = 200, // mean times of a request
    FEWEST_SECONDS = 30,
    DAY_SECONDS = 86400,
};

static const double LEAST_NAMED_SHARE = 0.01;

// Some readers of YAML take the first nine for values that are no text.
static bool is_reserved(const char *name) {
    static const char *const WORDS[] = {"true", "false", "null", "yes",   "no",        "on",
                                        "off",  "y",     "n",    "other", "background"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strcmp(name, WORDS[i]) == 0) {
            return true;
        }
    }
    return false;
}

// Letters and digits in lower case, with a hyphen for all that stands between them.
static void add_words(char *name, size_t size, const char *text) {
    size_t used = strlen(name);
    for (bool is_apart = true; *text && used + 2 < size; text++) {
        if (!ascii_is_letter(*text) && !ascii_is_digit(*text)) {
            is_apart = true;
            continue;
        }
        if (is_apart && used > 0) {
            name[used++] = '-';
        }
        name[used++] = ascii_to_lower(*text);
        is_apart = false;
    }
    name[used] = '\0';
}

static bool is_taken(const Draft *draft, const char *name) {
    for (size_t i = 0; i < draft->task_count; i++) {
        if (strcmp(draft->tasks[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void name_task(const Draft *draft, DraftTask *task) {
    char base[DRAFT_NAME_SIZE - sizeof "-99" + 1] = "";
    add_words(base, sizeof base, strcmp(task->label, "/") == 0 ? "root" : task->label);
    if (!ascii_is_letter(base[0]) || is_reserved(base)) {
        strcpy(base, "task");
        add_words(base, sizeof base, task->label);
    }
    snprintf(task->name, sizeof task->name, "%s", base);
    for (unsigned number = 2; is_taken(draft, task->name); number++) {
        snprintf(task->name, sizeof task->name, "%s-%u", base, number % 100);
    }
}

static double share_of(const TraceEndpoint *endpoint, const TraceEndpoint *all) {
    bool is_too_rare = endpoint->tasks < FEWEST_NAMED_REQUESTS && endpoint->tasks < all->tasks / 10;
    if (!endpoint->name || endpoint->tasks == 0 || is_too_rare) {
        return 0;
    }
    return fmax((double)endpoint->tasks / (double)all->tasks,
                endpoint->total_micros / fmax(all->total_micros, 1));
}

// Among those with no task yet; `count` if there is none. Ties go by name.
static size_t find_busiest(const TraceEndpoint *endpoints, size_t count, const uint8_t *task_of,
                           const TraceEndpoint *all) {
    size_t best = count;
    double best_share = LEAST_NAMED_SHARE;
    for (size_t i = 0; i < count; i++) {
        double share = task_of[i] == MAX_DRAFT_TASKS ? share_of(&endpoints[i], all) : 0;
        if (share > best_share || (share == best_share && best < count &&
                                   strcmp(endpoints[i].name, endpoints[best].name) < 0)) {
            best = i;
            best_share = share;
        }
    }
    return best;
}

void draft_add_tasks(Draft *draft, const TraceEndpoint *endpoints, size_t count, uint8_t *task_of) {
    TraceEndpoint all = {0};
    for (size_t i = 0; i < count; i++) {
        all.tasks += endpoints[i].tasks;
        all.total_micros += endpoints[i].total_micros;
        task_of[i] = MAX_DRAFT_TASKS;
    }
    size_t left = all.tasks;
    for (size_t best; draft->task_count < MAX_NAMED_TASKS &&
                      (best = find_busiest(endpoints, count, task_of, &all)) < count;) {
        DraftTask *task = &draft->tasks[draft->task_count];
        snprintf(task->label, sizeof task->label, "%s", endpoints[best].name);
        name_task(draft, task);
        task_of[best] = (uint8_t)draft->task_count++;
        left -= endpoints[best].tasks;
    }
    for (size_t i = 0; i < count; i++) {
        task_of[i] = task_of[i] == MAX_DRAFT_TASKS ? (uint8_t)draft->task_count : task_of[i];
    }
    if (left > 0) {
        DraftTask *task = &draft->tasks[draft->task_count++];
        bool is_alone = draft->task_count == 1;
        snprintf(task->name, sizeof task->name, "%s", is_alone ? "request" : "other");
        snprintf(task->label, sizeof task->label, "%s", is_alone ? "" : "all other endpoints");
    }
}

DraftStation *draft_add_resource(Draft *draft, const char *label) {
    assert(draft->resource_count < MAX_DRAFT_RESOURCES);
    DraftStation *resource = &draft->resources[draft->resource_count++];
    snprintf(resource->name, sizeof resource->name, draft->resource_count == 1 ? "db" : "db-%zu",
             draft->resource_count);
    snprintf(resource->label, sizeof resource->label, "%s", label ? label : "");
    return resource;
}

static void apply_connections(Draft *draft) {
    const DraftOptions *options = &draft->options;
    DraftStation *db = &draft->resources[0];
    if (draft->resource_count == 0) {
        draft_add_resource(draft, NULL);
        db->size = estimate_guessed(DEFAULT_CONNECTIONS, WHY_DEFAULT_CONNECTIONS);
        db->share = estimate_guessed(
            1, "Every request is taken to hold a connection from start to end, which is the worst "
               "case. The real share is HikariCP's total usage time over that of all requests.");
    }
    db->size = estimate_unless_given(options->connections, db->size);
    db->share = estimate_unless_given(options->connection_share, db->share);
}

bool draft_apply_options(Draft *draft, Problem *problem) {
    const DraftOptions *options = &draft->options;
    DraftStation *cpu = &draft->cpu;
    if (options->connections.given || options->connection_share.given) {
        apply_connections(draft);
    }
    draft->threads = estimate_unless_given(options->threads, draft->threads);
    strcpy(cpu->name, "app");
    cpu->size = estimate_unless_given(options->cores, cpu->size);
    cpu->share = estimate_unless_given(options->cpu_share, cpu->share);
    if (cpu->share.origin && !cpu->size.origin) {
        return problem_invalid_option(problem, "cpuShare",
                                      "needs {{cores}}, the number that the service may use.");
    }
    if (cpu->size.origin && !cpu->share.origin) {
        cpu->share = estimate_guessed(
            0.1, "Every request is taken to compute for a tenth of its time. The real share is the "
                 "process's CPU time over the total time of its requests, in the same period.");
    }
    return true;
}

Estimate draft_guess_threads(double concurrency) {
    if (concurrency <= DEFAULT_THREADS) {
        return estimate_guessed(DEFAULT_THREADS,
                                "This is Tomcat's default. The real one is "
                                "server.tomcat.threads.max, or your executor's maximum.");
    }
    return estimate_guessed(ceil(fmin(concurrency, INT32_MAX / 2)),
                            "About this many requests ran at once, which is over Tomcat's default. "
                            "The real one is server.tomcat.threads.max, or your executor's "
                            "maximum. With virtual threads, take the pool out of the tasks.");
}

static double rate_that_fills(const Draft *draft, const DraftStation *station, double mean_micros) {
    if (!station) {
        return draft->threads.value * MICROS_PER_SECOND / mean_micros;
    }
    double micros = station->share.value * mean_micros + station->background_micros;
    return micros > 0 ? station->size.value * MICROS_PER_SECOND / micros : INFINITY;
}

const DraftStation *draft_bottleneck(const Draft *draft, double mean_micros) {
    const DraftStation *first = NULL;
    for (size_t i = 0; i <= draft->resource_count; i++) {
        const DraftStation *next = i < draft->resource_count ? &draft->resources[i] : &draft->cpu;
        if (rate_that_fills(draft, next, mean_micros) <
            rate_that_fills(draft, first, mean_micros)) {
            first = next;
        }
    }
    return first;
}

double draft_highest_rate(const Draft *draft, double mean_micros) {
    return rate_that_fills(draft, draft_bottleneck(draft, mean_micros), mean_micros);
}

static double fewest_seconds(double mean_micros) {
    return fmax(TIMES_TO_SETTLE * mean_micros / MICROS_PER_SECOND, FEWEST_SECONDS);
}

double draft_most_seconds(const Draft *draft, double mean_micros) {
    double seconds = MOST_REQUESTS_AT_LIMIT / draft_highest_rate(draft, mean_micros);
    return fmin(fmax(seconds, fewest_seconds(mean_micros)), 7 * DAY_SECONDS);
}

void draft_set_steady_length(Draft *draft) {
    draft->phase_count = 1;
    draft->phase_seconds[0] = 1;
    double rate = draft_requests(draft);
    double mean_micros = draft_mean_micros(draft);
    double seconds = fmax(STEADY_REQUESTS / rate, fewest_seconds(mean_micros));
    seconds = fmin(seconds, draft_most_seconds(draft, mean_micros));
    draft->phase_seconds[0] = times_round_up(fmin(seconds, MOST_REQUESTS_AT_LIMIT / rate));
}

double draft_seconds(const Draft *draft) {
    double seconds = 0;
    for (size_t i = 0; i < draft->phase_count; i++) {
        seconds += draft->phase_seconds[i];
    }
    return seconds;
}

double draft_task_requests(const Draft *draft, const DraftTask *task) {
    double requests = 0;
    for (size_t i = 0; i < draft->phase_count; i++) {
        requests += task->rates[i] * draft->phase_seconds[i];
    }
    return requests;
}

double draft_requests(const Draft *draft) {
    double requests = 0;
    for (size_t i = 0; i < draft->task_count; i++) {
        requests += draft_task_requests(draft, &draft->tasks[i]);
    }
    return requests;
}

double draft_mean_micros(const Draft *draft) {
    double micros = 0;
    for (size_t i = 0; i < draft->task_count; i++) {
        micros += draft_task_requests(draft, &draft->tasks[i]) * draft->tasks[i].times.mean_micros;
    }
    return micros / draft_requests(draft);
}

ShortText draft_text_seconds(double seconds) {
    static const struct {
        double seconds;
        const char *name;
    } UNITS[] = {{DAY_SECONDS, "days"}, {3600, "hours"}, {60, "minutes"}};
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (seconds >= 2 * UNITS[i].seconds) {
            ShortText text;
            snprintf(text.text, sizeof text.text, "%.40s %s",
                     text_number(seconds / UNITS[i].seconds).text, UNITS[i].name);
            return text;
        }
    }
    return text_micros(seconds * MICROS_PER_SECOND);
}

void draft_warn_of_unknown_limits(Draft *draft) {
    bool lacks_connections = draft->resource_count == 0;
    bool lacks_cores = !draft->cpu.size.origin;
    if (!lacks_connections && !lacks_cores) {
        return;
    }
    warnings_add(&draft->warnings, "LIMITS_UNKNOWN",
                 "The draft knows nothing of the service's %s, so its capacity may come out far "
                 "too high.",
                 !lacks_cores         ? "database connections"
                 : !lacks_connections ? "cores"
                                      : "database connections or cores");
    if (lacks_connections) {
        warnings_append(&draft->warnings,
                        " If it has a database, pass {{connections}} and {{connectionShare}}.");
    }
    if (lacks_cores) {
        warnings_append(&draft->warnings,
                        " Unless it hardly computes, pass {{cores}} and {{cpuShare}}.");
    }
}
