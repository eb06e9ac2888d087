// A task's time is written once, and its steps take shares of it. Every task has the same steps, so
// the shares are written in the first, and the others refer to them.
#include "api/study/draft/writer.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

#include "api/study/draft/comments.h"

enum { SPARE_THREADS = 10, ACQUIRE_MILLIS = 30000, ENOUGH_FOR_P99 = 1000, ITEM_SIZE = 96 };

// A step that takes a share of a request's time.
typedef struct {
    const DraftStation *resource; // the one that it is within, or NULL
    bool computes;
    double share;
    const Estimate *estimate; // the one that the share comes from, or NULL
    char anchor[DRAFT_NAME_SIZE + sizeof "-computing"];
} Part;

typedef struct {
    const Draft *draft;
    Buffer *out;
    Guesses *guesses;
    Part parts[2 * MAX_DRAFT_RESOURCES + 2];
    size_t part_count;
    size_t line_start; // of a list that wraps
} Writer;

static const char *note_on(const Estimate *estimate) {
    return estimate->origin == ORIGIN_GIVEN ? "given" : "";
}

static bool is_explained(const Guesses *guesses, const char *why) {
    for (size_t i = 0; i < guesses->count; i++) {
        if (guesses->items[i].why == why) {
            return true;
        }
    }
    return false;
}

// Does nothing if `why` is NULL. The format gives the path.
PRINTF_LIKE(4)
static void mark_guess(Writer *self, int indent, const char *why, const char *format, ...) {
    if (!why) {
        return;
    }
    assert(self->guesses->count < MAX_GUESSES);
    comment_write(self->out, indent,
                  "GUESS:", is_explained(self->guesses, why) ? "As above." : why);
    Guess *guess = &self->guesses->items[self->guesses->count++];
    guess->why = why;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(guess->path, sizeof guess->path, format, arguments);
    va_end(arguments);
}

// Three digits, and no exponent, which YAML 1.1 would take for text.
static const char *plain(double value, char text[ITEM_SIZE]) {
    value = value < 1000 ? times_round(value) : round(value);
    int decimals = value > 0 && value < 100 ? 2 - (int)floor(log10(value)) : 0;
    size_t length = (size_t)snprintf(text, ITEM_SIZE, "%.*f", decimals < 40 ? decimals : 40, value);
    while (decimals > 0 && text[length - 1] == '0') {
        text[--length] = '\0';
    }
    text[length - (text[length - 1] == '.')] = '\0';
    return text;
}

#define PLAIN(value) plain(value, (char[ITEM_SIZE]){0})

// Adds an item to a list in brackets, and wraps the line where it must.
static void add_item(Writer *self, int indent, size_t index, const char *item) {
    Buffer *out = self->out;
    buffer_add(out, index > 0 ? "," : "");
    if (index == 0 || out->length - self->line_start + strlen(item) + 3 > DRAFT_LINE_WIDTH) {
        buffer_add(out, "\n");
        self->line_start = out->length;
        buffer_printf(out, "%*s", indent - 1, "");
    }
    buffer_printf(out, " %s", item);
}

static void write_pool(Writer *self) {
    const Estimate *threads = &self->draft->threads;
    buffer_add(self->out, "pools:\n  http:\n");
    mark_guess(self, 4,
               "A pool like Tomcat's, whose queue has no limit. If yours turns requests away, add "
               "its queueCapacity.",
               "pools.http.model");
    buffer_printf(self->out, "    model: TOMCAT\n    corePoolSize: %.0f\n",
                  fmin(threads->value, SPARE_THREADS));
    mark_guess(self, 4, threads->why, "pools.http.maximumPoolSize");
    buffer_printf(self->out, "    maximumPoolSize: %.0f", threads->value);
    comment_end_line(self->out, note_on(threads));
}

static void write_resources(Writer *self) {
    for (size_t i = 0; i < self->draft->resource_count; i++) {
        const DraftStation *resource = &self->draft->resources[i];
        buffer_printf(self->out, "%s  %s:", i == 0 ? "resources:\n" : "", resource->name);
        comment_end_line(self->out, resource->label);
        mark_guess(self, 4, resource->size.why, "resources.%s.size", resource->name);
        buffer_printf(self->out, "    size: %.0f", resource->size.value);
        comment_end_line(self->out, note_on(&resource->size));
        mark_guess(self, 4,
                   "This is HikariCP's default. The real one is "
                   "spring.datasource.hikari.connection-timeout.",
                   "resources.%s.timeoutMillis", resource->name);
        buffer_printf(self->out, "    timeoutMillis: %d\n", ACQUIRE_MILLIS);
    }
}

static void write_cpu(Writer *self) {
    const DraftStation *cpu = &self->draft->cpu;
    if (cpu->size.origin) {
        buffer_printf(self->out, "cpus:\n  %s:\n    cores: %.15g", cpu->name, cpu->size.value);
        comment_end_line(self->out, note_on(&cpu->size));
    }
}

static void add_part(Writer *self, const DraftStation *resource, bool computes, double share,
                     const Estimate *estimate) {
    if (share < 1e-6) {
        return;
    }
    Part *part = &self->parts[self->part_count++];
    *part = (Part){resource, computes, share, .estimate = estimate};
    snprintf(part->anchor, sizeof part->anchor, "%s%s%s", resource ? resource->name : "",
             resource ? "-" : "", computes ? "computing" : "waiting");
}

// Computing that does not fit outside the holds goes inside them.
static void plan_parts(Writer *self) {
    const Draft *draft = self->draft;
    const Estimate *cpu = &draft->cpu.share;
    double outside = 1;
    for (size_t i = 0; i < draft->resource_count; i++) {
        outside -= draft->resources[i].share.value;
    }
    double computing = fmin(cpu->value, fmax(outside, 0));
    add_part(self, NULL, true, computing, cpu);
    add_part(self, NULL, false, outside - computing, NULL);
    double left = cpu->value - computing;
    for (size_t i = 0; i < draft->resource_count; i++) {
        const DraftStation *resource = &draft->resources[i];
        computing = fmin(left, resource->share.value);
        add_part(self, resource, true, computing, cpu);
        add_part(self, resource, false, resource->share.value - computing, &resource->share);
        left -= computing;
    }
}

static void write_times(Writer *self, int indent, const Times *times) {
    if (times->bucket_count == 0) {
        buffer_printf(self->out, "{distribution: LOGNORMAL, p50Millis: %s, p99Millis: %s}\n",
                      PLAIN(times_p50_micros(times) / 1000), PLAIN(times_p99_micros(times) / 1000));
        return;
    }
    buffer_add(self->out, "{distribution: HISTOGRAM, buckets: [");
    for (size_t i = 0; i < times->bucket_count; i++) {
        char item[3 * ITEM_SIZE];
        snprintf(item, sizeof item, "{upToMillis: %s, count: %s}",
                 PLAIN(times->up_to_micros[i] / 1000), PLAIN(times->counts[i]));
        add_item(self, indent, i, item);
    }
    buffer_add(self->out, "]}\n");
}

static void write_share(Writer *self, const DraftTask *task, const Part *part) {
    bool is_first_task = task == self->draft->tasks;
    buffer_printf(self->out, "share: %c%s%s%s", is_first_task ? '&' : '*', part->anchor,
                  is_first_task ? " " : "", is_first_task ? PLAIN(part->share) : "");
}

// `path` is that of the step.
static void write_part(Writer *self, const DraftTask *task, const Part *part, const char *path) {
    int indent = part->resource ? 10 : 6;
    const char *kind = part->computes ? "computeMillis" : "waitMillis";
    ptrdiff_t number = task - self->draft->tasks + 1;
    const Estimate *estimate = number == 1 ? part->estimate : NULL;
    if (part > self->parts) {
        mark_guess(self, indent, estimate ? estimate->why : NULL, "%s.share", path);
        buffer_printf(self->out, "%*s- {%s: *times%td, ", indent, "", kind, number);
        write_share(self, task, part);
        buffer_add(self->out, "}");
        comment_end_line(self->out, estimate ? note_on(estimate) : "");
        return;
    }
    mark_guess(self, indent, task->times_guess, "%s.%s", path, kind);
    buffer_printf(self->out, "%*s- %s: &times%td ", indent, "", kind, number);
    write_times(self, indent + 4, &task->times);
    if (self->part_count > 1 || part->resource || part->computes) {
        mark_guess(self, indent + 2, estimate ? estimate->why : NULL, "%s.share", path);
        buffer_printf(self->out, "%*s", indent + 2, "");
        write_share(self, task, part);
        comment_end_line(self->out, estimate ? note_on(estimate) : "");
    }
}

static bool has_background(const Draft *draft) {
    double micros = draft->cpu.background_micros;
    for (size_t i = 0; i < draft->resource_count; i++) {
        micros += draft->resources[i].background_micros;
    }
    return micros > 0;
}

static void write_task(Writer *self, const DraftTask *task) {
    buffer_printf(self->out, "  %s:", task->name);
    comment_end_line(self->out, task->label);
    buffer_add(self->out, "    pool: http\n    steps:\n");
    int step = -1;
    int inner = 0;
    for (const Part *part = self->parts; part < self->parts + self->part_count; part++) {
        if (!part->resource || part == self->parts || part->resource != part[-1].resource) {
            step++;
            inner = 0;
        }
        if (part->resource && inner == 0) {
            buffer_printf(self->out, "      - hold: %s\n        steps:\n", part->resource->name);
        }
        char path[GUESS_PATH_SIZE];
        int length = snprintf(path, sizeof path, "tasks.%s.steps[%d]", task->name, step);
        if (part->resource) {
            snprintf(path + length, sizeof path - (size_t)length, ".steps[%d]", inner++);
        }
        write_part(self, task, part, path);
    }
    buffer_add(self->out, has_background(self->draft) ? "      - submit: background\n" : "");
}

static void write_background(Writer *self) {
    const Draft *draft = self->draft;
    mark_guess(self, 2,
               "Use that was measured, but that requests do not explain. It is taken to grow with "
               "the traffic. Two scrapes with no traffic between them show how much does not.",
               "tasks.background");
    buffer_add(self->out, "  background:\n    steps:\n");
    if (draft->cpu.background_micros > 0) {
        buffer_printf(self->out, "      - computeMillis: %s\n",
                      PLAIN(draft->cpu.background_micros / 1000));
    }
    for (size_t i = 0; i < draft->resource_count; i++) {
        const DraftStation *resource = &draft->resources[i];
        if (resource->background_micros > 0) {
            buffer_printf(self->out, "      - {hold: %s, steps: [{waitMillis: %s}]}\n",
                          resource->name, PLAIN(resource->background_micros / 1000));
        }
    }
}

static void write_tasks(Writer *self) {
    const Draft *draft = self->draft;
    plan_parts(self);
    if (self->part_count > 1) {
        comment_write(self->out, 0, "",
                      "A task's times leave out queueing. Its steps take shares of them, which add "
                      "up to 1, and which the first task sets for all.");
    }
    if (draft->task_count > 1 && (draft->resource_count > 0 || draft->cpu.size.origin)) {
        mark_guess(self, 0,
                   "All endpoints are taken to have the same shares. Tracing shows each one's own.",
                   "tasks");
    }
    buffer_add(self->out, "tasks:\n");
    for (size_t i = 0; i < draft->task_count; i++) {
        write_task(self, &draft->tasks[i]);
    }
    if (has_background(draft)) {
        write_background(self);
    }
}

static void write_arrivals(Writer *self, const DraftTask *task) {
    const Draft *draft = self->draft;
    mark_guess(self, 4, task == draft->tasks ? draft->arrivals_guess : NULL, "sources.%s.arrivals",
               task->name);
    buffer_add(self->out, "    arrivals: {distribution: POISSON, ");
    if (draft->phase_count == 1) {
        buffer_printf(self->out, "ratePerSecond: %s}\n", PLAIN(task->rates[0]));
        return;
    }
    buffer_add(self->out, "phases: [");
    for (size_t i = 0; i < draft->phase_count; i++) {
        char item[3 * ITEM_SIZE];
        snprintf(item, sizeof item, "{seconds: %s, ratePerSecond: %s}",
                 PLAIN(draft->phase_seconds[i]), PLAIN(task->rates[i]));
        add_item(self, 6, i, item);
    }
    buffer_add(self->out, "]}\n");
}

static const char *callers_guess(const DraftOptions *options) {
    if (options->timeout_millis.given) {
        return options->retries.given ? NULL
                                      : "Callers are taken never to retry. Add their retries to "
                                        "each source, from the clients or the proxy in front.";
    }
    return options->retries.given
               ? "Callers are taken to wait for ever. Add their timeoutMillis to each source, from "
                 "the clients or the proxy in front."
               : "Callers are taken to wait for ever, and never to retry. Add their timeoutMillis "
                 "and retries to each source, from the clients or the proxy in front.";
}

static void write_sources(Writer *self) {
    const Draft *draft = self->draft;
    const DraftOptions *options = &draft->options;
    mark_guess(self, 0, callers_guess(options), "sources");
    buffer_add(self->out, "sources:\n");
    for (const DraftTask *task = draft->tasks; task < draft->tasks + draft->task_count; task++) {
        buffer_printf(self->out, "  %s:\n    task: %s\n", task->name, task->name);
        write_arrivals(self, task);
        if (options->timeout_millis.given) {
            buffer_printf(self->out, "    timeoutMillis: %.15g  # given\n",
                          options->timeout_millis.number);
        }
        if (options->retries.given) {
            buffer_printf(self->out, "    retries: %.0f  # given\n", options->retries.number);
        }
    }
}

// Each source must meet it in each replication, and the p99 of a few requests is their longest.
// A lower load has fewer requests too, so it must clear a slow group just beyond the p99.
static double objective_micros(const Draft *draft) {
    double micros = 1000;
    for (const DraftTask *task = draft->tasks; task < draft->tasks + draft->task_count; task++) {
        bool is_rare = draft_task_requests(draft, task) < ENOUGH_FOR_P99;
        micros = fmax(micros, 2 * times_p99_micros(&task->times));
        micros = fmax(micros, 1.1 * times_p999_micros(&task->times));
        micros = fmax(micros, is_rare ? 1.2 * times_longest_micros(&task->times) : 0);
    }
    return times_round_up(micros);
}

static void write_questions(Writer *self) {
    const Draft *draft = self->draft;
    mark_guess(self, 0,
               "At least twice the p99 of the slowest endpoint's own times. Put in what you have "
               "promised your callers.",
               "objective");
    buffer_printf(self->out, "objective: {p99ResponseMillis: %s, failedFraction: 0.01}\ntune:\n",
                  PLAIN(objective_micros(draft) / 1000));
    for (size_t i = 0; i < draft->resource_count; i++) {
        buffer_printf(self->out, "  - {path: resources.%s.size, min: 1, max: %.0f}\n",
                      draft->resources[i].name,
                      fmin(4 * draft->resources[i].size.value, INT32_MAX));
    }
    buffer_printf(self->out, "  - {path: pools.http.maximumPoolSize, min: 1, max: %.0f}\n",
                  fmin(fmax(2 * draft->threads.value, DEFAULT_THREADS), INT32_MAX));
}

void draft_write_yaml(const Draft *draft, Buffer *out, Guesses *guesses) {
    Writer self = {draft, out, .guesses = guesses};
    buffer_printf(out, "seconds: %.9g\n", draft_seconds(draft));
    write_pool(&self);
    write_resources(&self);
    write_cpu(&self);
    buffer_add(out, "\n");
    write_tasks(&self);
    buffer_add(out, "\n");
    write_sources(&self);
    buffer_add(out, "\n");
    write_questions(&self);
}
