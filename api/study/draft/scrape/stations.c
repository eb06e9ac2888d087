#include "api/study/draft/scrape/stations.h"

#include "api/base/clock.h"

// Totals may pass what is possible by this much, since work is counted when it ends.
static const double SLACK = 1.05;

// HikariCP cuts each hold down to whole milliseconds, which takes off this much on average.
static const double LOST_SECONDS_A_BORROW = 0.0005;

static const double NOTABLE_WAITING = 0.1;

typedef struct {
    double values[METRIC_COUNT];
} Totals;

// What a station was used for in the period.
typedef struct {
    DraftStation *station;
    double seconds;
    const char *doubt; // why that is a guess, if it is
} Use;

typedef struct {
    Draft *draft;
    Traffic traffic;
    Problem *problem;
    Totals process;
    Use pools[MAX_DRAFT_RESOURCES];
    Use cpu;
    double held_seconds; // of all pools
    double wait_seconds;
    double timeouts;
} Stations;

// `totals` has an item for the process, and then one for each pool.
static void sum_series(const ScrapeReader *reader, Totals *totals) {
    for (size_t i = 0; i < reader->series.count; i++) {
        const Series *series = &reader->series.items[i];
        if (series->metric <= METRIC_REQUEST_BUCKET) {
            continue;
        }
        double *total = &totals[series->group].values[series->metric];
        if (metric_is_counter(series->metric)) {
            *total += series->values[0];
        } else if (series->values[0] <= INT32_MAX) {
            *total = fmax(*total, series->values[0]);
        }
    }
}

static double pool_size(const Totals *pool) {
    double size = round(pool->values[METRIC_CONNECTIONS]);
    return size >= 1 ? size : DEFAULT_CONNECTIONS;
}

static double held_seconds(const Totals *pool) {
    return pool->values[METRIC_USAGE_SECONDS] +
           pool->values[METRIC_BORROWS] * LOST_SECONDS_A_BORROW;
}

static void add_pool(Stations *self, const Totals *pool, const char *label) {
    Use *use = &self->pools[self->draft->resource_count];
    *use = (Use){draft_add_resource(self->draft, label), .seconds = held_seconds(pool)};
    use->station->size = pool->values[METRIC_CONNECTIONS] >= 1
                             ? estimate_measured(pool_size(pool))
                             : estimate_guessed(pool_size(pool), WHY_DEFAULT_CONNECTIONS);
    use->station->share = estimate_measured(0);
    if (use->seconds > 1.25 * pool->values[METRIC_USAGE_SECONDS]) {
        use->doubt =
            "HikariCP counts whole milliseconds, and these holds are about that short, so "
            "half a millisecond was added to each. Time the queries to find the real share.";
    }
    self->held_seconds += use->seconds;
    self->wait_seconds += pool->values[METRIC_ACQUIRE_SECONDS];
    self->timeouts += pool->values[METRIC_ACQUIRE_TIMEOUTS];
}

// The fullest come first. Those past the limit would never fill before them.
static void add_pools(Stations *self, const ScrapeReader *reader, Totals *totals) {
    while (self->draft->resource_count < MAX_DRAFT_RESOURCES) {
        uint32_t fullest = 0;
        double most = 0;
        for (uint32_t pool = 1; pool <= reader->pools.by_number.count; pool++) {
            double fill = held_seconds(&totals[pool]) / pool_size(&totals[pool]);
            fullest = fill > most ? pool : fullest;
            most = fmax(fill, most);
        }
        if (fullest == 0) {
            return;
        }
        add_pool(self, &totals[fullest], names_text(&reader->pools, fullest));
        totals[fullest] = (Totals){0};
    }
}

static void add_cpu(Stations *self) {
    const double *values = self->process.values;
    double cores = values[METRIC_CORES];
    Use *use = &self->cpu;
    *use = (Use){&self->draft->cpu,
                 .seconds = fmax(values[METRIC_CPU_NANOS] / 1e9, values[METRIC_CPU_SECONDS])};
    if (use->seconds == 0) {
        use->seconds = fmin(values[METRIC_CPU_USAGE], 1) * cores * self->traffic.period.seconds;
        use->doubt = "It rests on process_cpu_usage, which is only a recent value. Micrometer 1.13 "
                     "and later give the real CPU time, as process_cpu_time_ns_total.";
    } else if (self->traffic.period.kind != PERIOD_BETWEEN_SCRAPES) {
        use->doubt = "The CPU time includes the start of the process, which can be most of it. Two "
                     "scrapes under load give the real share.";
    }
    const DraftOptions *options = &self->draft->options;
    if (cores >= 1 && cores <= 1e6 && (use->seconds > 0 || options->cpu_share.given)) {
        use->station->size = estimate_measured(cores);
    }
    if (use->seconds > 0 && (use->station->size.origin || options->cores.given)) {
        use->station->share = estimate_measured(0);
    }
}

static bool is_measured(const Use *use) {
    return use->station && use->station->share.origin == ORIGIN_MEASURED;
}

static double mean_in_use(const Stations *self, const Use *use) {
    return use->seconds / self->traffic.period.seconds;
}

static bool is_impossible(const Stations *self, const Use *use) {
    return is_measured(use) && !use->doubt &&
           mean_in_use(self, use) > SLACK * use->station->size.value;
}

static bool check_totals(const Stations *self) {
    const Draft *draft = self->draft;
    for (size_t i = 0; i < draft->resource_count; i++) {
        if (is_impossible(self, &self->pools[i])) {
            return problem_set(
                self->problem, PROBLEM_INVALID, NULL,
                "The totals are impossible: %s has %s connections, and %s were in use on average. "
                "Its size may have changed, or long holds from earlier have ended. Scrape again, "
                "further apart, or pass the real {{connections}} or {{connectionShare}}.",
                draft->resources[i].label, text_number(draft->resources[i].size.value).text,
                text_number(mean_in_use(self, &self->pools[i])).text);
        }
    }
    if (is_impossible(self, &self->cpu)) {
        return problem_set(self->problem, PROBLEM_INVALID, NULL,
                           "The totals are impossible: the process has %s cores, and used %s on "
                           "average. Pass the real {{cores}} or {{cpuShare}}.",
                           text_number(draft->cpu.size.value).text,
                           text_number(mean_in_use(self, &self->cpu)).text);
    }
    double in_flight = self->traffic.seconds / self->traffic.period.seconds;
    if (draft->threads.origin != ORIGIN_GUESSED && in_flight > SLACK * draft->threads.value) {
        return problem_set(self->problem, PROBLEM_INVALID, NULL,
                           "The totals are impossible: the server has %s threads, and %s requests "
                           "ran at once on average. If requests are asynchronous and hold no "
                           "thread, pass a large number of {{threads}}.",
                           text_number(draft->threads.value).text, text_number(in_flight).text);
    }
    return true;
}

static double load_of(const Stations *self, const Use *use) {
    return fmin(mean_in_use(self, use) / use->station->size.value, 0.95);
}

// That an arrival finds the station full, by Erlang's C formula.
static double chance_of_queue(const Stations *self, const Use *use) {
    int size = (int)fmin(ceil(use->station->size.value), 1024);
    double load = load_of(self, use);
    double blocked = 1;
    for (int n = 1; n <= size; n++) {
        blocked = load * size * blocked / (n + load * size * blocked);
    }
    return blocked / (1 - load * (1 - blocked));
}

// Background work waits for connections too, so requests get only the waits that they have room
// for.
static double find_own_seconds(Stations *self) {
    double seconds = self->traffic.seconds;
    double requests_share = fmin(seconds / (self->held_seconds + self->wait_seconds), 1);
    self->wait_seconds = fmin(self->wait_seconds * requests_share, 0.9 * seconds);
    double own = seconds - self->wait_seconds;
    if (!is_measured(&self->cpu) || self->cpu.doubt) {
        return own;
    }
    double delay = chance_of_queue(self, &self->cpu) / // for each second of computing
                   (ceil(self->draft->cpu.size.value) * (1 - load_of(self, &self->cpu)));
    double computing = fmin(self->cpu.seconds, own / (1 + delay));
    return fmax(own - computing * delay, fmin(own, self->held_seconds));
}

// Returns the seconds of use that the requests have no room for.
static double set_share(Use *use, double own_seconds, double room_share) {
    double share = fmin(use->seconds / own_seconds, room_share);
    use->station->share =
        use->doubt ? estimate_guessed(share, use->doubt) : estimate_measured(share);
    return use->seconds - share * own_seconds;
}

static void add_background(Stations *self, Use *use, double seconds) {
    use->station->background_micros =
        fmin(seconds / self->traffic.requests * MICROS_PER_SECOND, MAX_TASK_MICROS / 100.0);
}

static void share_connections(Stations *self, double own_seconds) {
    Draft *draft = self->draft;
    double room = 1;
    for (size_t i = 0; i < draft->resource_count; i++) {
        Use *use = &self->pools[i];
        double excess = is_measured(use) ? set_share(use, own_seconds, room) : 0;
        room = fmax(room - draft->resources[i].share.value, 0);
        if (!use->station || excess <= (SLACK - 1) * use->seconds) {
            continue;
        }
        add_background(self, use, excess);
        warnings_add(&draft->warnings, "UNEXPLAINED_TIME",
                     "The connections of %s were held for %s, which is %s more than the requests "
                     "explain. Scheduled or asynchronous work may borrow them, or a request may "
                     "hold two at once. The draft makes that a background task, which grows with "
                     "the traffic. If it does not, the real capacity is higher.",
                     use->station->label, draft_text_seconds(use->seconds).text,
                     draft_text_seconds(excess).text);
    }
}

static void share_cores(Stations *self, double own_seconds) {
    Use *use = &self->cpu;
    if (!is_measured(use)) {
        return;
    }
    double excess = set_share(use, own_seconds, 1);
    if (excess <= (SLACK - 1) * use->seconds) {
        return;
    }
    double micros_each = MICROS_PER_SECOND / self->traffic.requests;
    warnings_add(&self->draft->warnings, "UNEXPLAINED_TIME",
                 "The process computed for %s a request, and a request takes only %s. ",
                 text_micros(use->seconds * micros_each).text,
                 text_micros(own_seconds * micros_each).text);
    if (use->doubt) {
        warnings_append(&self->draft->warnings,
                        "The rest may be from its start, and is left out. So the limit that the "
                        "cores set is unsure. Take two scrapes under load.");
        return;
    }
    add_background(self, use, excess);
    warnings_append(&self->draft->warnings,
                    "The draft makes the rest a background task, which grows with the traffic. If "
                    "it does not, the real capacity is higher: scrape under more load.");
}

static void warn_of_waiting(const Stations *self, double own_seconds) {
    Warnings *warnings = &self->draft->warnings;
    double share = 1 - own_seconds / self->traffic.seconds;
    if (share <= NOTABLE_WAITING && self->timeouts == 0) {
        return;
    }
    warnings_add(warnings, "RECORDED_WAITING",
                 "Requests queued for connections or cores for %s of their time, and the draft's "
                 "times leave that out. If it queues less, the real traffic had peaks that a mean "
                 "rate hides.",
                 text_percent(fmax(share, 0)).text);
    if (self->timeouts > 0) {
        warnings_append(warnings, " Waits for a connection that timed out: %s.",
                        text_number(self->timeouts).text);
    }
}

bool stations_from_scrape(Draft *draft, const ScrapeReader *reader, Traffic traffic,
                          Division *division, Problem *problem) {
    Stations self = {draft, traffic, .problem = problem};
    size_t bytes = (reader->pools.by_number.count + 1) * sizeof(Totals);
    Totals *totals = allocator_alloc(draft->allocator, bytes);
    if (!totals) {
        return problem_out_of_memory(problem);
    }
    sum_series(reader, totals);
    self.process = totals[0];
    add_pools(&self, reader, totals);
    allocator_free(draft->allocator, totals, bytes);
    add_cpu(&self);
    const double *values = self.process.values;
    double threads = floor(fmax(values[METRIC_TOMCAT_THREADS], values[METRIC_JETTY_THREADS]));
    draft->threads = threads >= 1
                         ? estimate_measured(threads)
                         : draft_guess_threads(1.25 * traffic.seconds / traffic.period.seconds);
    if (!draft_apply_options(draft, problem) || !check_totals(&self)) {
        return false;
    }
    double own_seconds = find_own_seconds(&self);
    *division = (Division){own_seconds, self.wait_seconds,
                           self.pools[0].station ? chance_of_queue(&self, &self.pools[0]) : 0};
    share_connections(&self, own_seconds);
    share_cores(&self, own_seconds);
    warn_of_waiting(&self, own_seconds);
    return true;
}
