#include "api/study/draft/trace/from_trace.h"

#include "api/base/clock.h"
#include "api/study/draft/trace/phases.h"
#include "api/study/draft/trace/queueing.h"
#include "core/base/minmax.h"

enum {
    STRETCH_SECONDS = 600, // unless that would be too few tasks, or too many
    STRETCH_TASKS = 5000,  // the fewest that are wanted
    SAMPLE_TASKS = 20000,  // likewise, for the times
    ENOUGH_TASKS = 1000,   // for a p99
    SHORTEST_SPAN_MICROS = 1000,
};

static const double WHOLE_IF_WITHIN = 1.5; // of the stretch that is wanted
static const double NOTABLE_QUEUEING = 0.1;
static const double NOTABLE_DISPERSION = 3;

typedef struct {
    size_t first;
    size_t count;
} Range;

// What is summed over the tasks of one DraftTask.
typedef struct {
    TimeBins own;
    double requests;
} TaskTotals;

typedef struct {
    Draft *draft;
    Recording recording;
    TraceEndpoints endpoints;
    double mean_micros;
    Range stretch;
    Range sample; // holds the stretch, unless that is huge
    Phases phases;
    Queueing queueing;
    double endpoint_micros[MAX_ENDPOINTS]; // the mean of each
    TraceEndpoint in_stretch[MAX_ENDPOINTS];
    uint8_t task_of[MAX_ENDPOINTS];
    TaskTotals totals[MAX_DRAFT_TASKS + 1]; // the last is for endpoints that the stretch lacks
    TimeBins recorded;
} Drafter;

static double span_seconds(const Drafter *self, Range range) {
    const TimedTask *tasks = self->recording.tasks + range.first;
    return (double)(tasks[range.count - 1].at_micros - tasks[0].at_micros) / MICROS_PER_SECOND;
}

static bool has_warning(const Warnings *warnings, const char *code) {
    for (size_t i = 0; i < warnings->list.count; i++) {
        if (strcmp(warnings->list.items[i].code, code) == 0) {
            return true;
        }
    }
    return false;
}

// In what a load tester saw, the limit on concurrency is more likely its own number of users.
static Estimate guess_threads(const Draft *draft, Saturation saturation, double concurrency) {
    if (saturation.verdict != SATURATION_FOUND ||
        has_warning(&draft->warnings, "DURATIONS_INCLUDE_WAIT")) {
        return draft_guess_threads(concurrency);
    }
    return estimate_guessed((double)saturation.concurrency,
                            "The recording hardly passes this many requests at once, so this is "
                            "taken as the pool's size. The real one is server.tomcat.threads.max, "
                            "or your executor's maximum.");
}

static void measure_means(Drafter *self) {
    for (size_t i = 0; i < self->endpoints.count; i++) {
        const TraceEndpoint *endpoint = &self->endpoints.items[i];
        self->endpoint_micros[i] = endpoint->total_micros / fmax((double)endpoint->tasks, 1);
        self->mean_micros += endpoint->total_micros / (double)self->recording.count;
    }
}

// A task counts as its endpoint's mean time. So neither a flood of cheap requests, nor an incident
// that made all of them slow, passes for the busiest stretch.
static Range busiest_stretch(const Drafter *self, int64_t micros) {
    const TimedTask *tasks = self->recording.tasks;
    const uint16_t *endpoint_of = self->endpoints.of_task;
    Range best = {0};
    double best_work = 0;
    double work = 0;
    for (size_t first = 0, last = 0; last < self->recording.count; last++) {
        work += self->endpoint_micros[endpoint_of[last]];
        while (tasks[last].at_micros - tasks[first].at_micros > micros) {
            work -= self->endpoint_micros[endpoint_of[first++]];
        }
        if (work > best_work &&
            tasks[last].at_micros - tasks[first].at_micros >= SHORTEST_SPAN_MICROS) {
            best_work = work;
            best = (Range){first, last + 1 - first};
        }
    }
    return best;
}

static Range stretch_of(const Drafter *self, double seconds) {
    Range whole = {0, self->recording.count};
    return span_seconds(self, whole) <= WHOLE_IF_WITHIN * seconds
               ? whole
               : busiest_stretch(self, (int64_t)(seconds * MICROS_PER_SECOND));
}

static bool find_phases(const Drafter *self, Range range, Phases *phases) {
    return phases_find(self->recording.tasks + range.first, range.count, self->draft->allocator,
                       phases);
}

// Among short stretches, chance alone makes one the busiest. Only changing rates need a short one,
// because a steady rate can be simulated for any time. Returns false when memory runs out.
static bool lengthen_if_steady(Drafter *self, double seconds) {
    if (self->stretch.count >= STRETCH_TASKS / 2 || self->stretch.count == self->recording.count) {
        return true;
    }
    Range longer = stretch_of(self, seconds * STRETCH_TASKS / (double)self->stretch.count);
    Phases phases = {0};
    if (!find_phases(self, longer, &phases)) {
        return false;
    }
    self->stretch = phases.count == 1 ? longer : self->stretch;
    return true;
}

static bool choose_stretch(Drafter *self, Problem *problem) {
    size_t count = self->recording.count;
    double span = span_seconds(self, (Range){0, count});
    double wanted = fmax(STRETCH_SECONDS, span * STRETCH_TASKS / (double)count);
    double most = draft_most_seconds(self->draft, self->mean_micros);
    self->stretch = stretch_of(self, fmin(wanted, most));
    if (self->stretch.count == 0 ||
        span_seconds(self, self->stretch) * MICROS_PER_SECOND < SHORTEST_SPAN_MICROS) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The trace shows no rate of traffic, because its requests all start at "
                           "once, or are too few and far apart. Record some minutes of traffic.");
    }
    if (wanted > most && !lengthen_if_steady(self, most)) {
        return problem_out_of_memory(problem);
    }
    return true;
}

static void choose_sample(Drafter *self) {
    size_t count = self->recording.count;
    int64_t size = min_of(max_of((int64_t)self->stretch.count, SAMPLE_TASKS), (int64_t)count);
    int64_t first = (int64_t)self->stretch.first - (size - (int64_t)self->stretch.count) / 2;
    self->sample = (Range){(size_t)min_of(max_of(first, 0), (int64_t)count - size),
                           (size_t)min_of(size, MAX_SAMPLE_TASKS)};
}

static size_t task_at(const Drafter *self, size_t index) {
    return self->task_of[self->endpoints.of_task[index]];
}

static void add_tasks(Drafter *self) {
    for (size_t i = self->stretch.first; i < self->stretch.first + self->stretch.count; i++) {
        uint16_t number = self->endpoints.of_task[i];
        self->in_stretch[number].name = self->endpoints.items[number].name;
        self->in_stretch[number].tasks++;
        self->in_stretch[number].total_micros += (double)self->recording.tasks[i].duration_micros;
    }
    draft_add_tasks(self->draft, self->in_stretch, self->endpoints.count, self->task_of);
}

static void set_rates(Drafter *self) {
    Draft *draft = self->draft;
    draft->phase_count = self->phases.count;
    for (size_t phase = 0, i = 0; phase < self->phases.count; phase++) {
        double seconds = self->phases.items[phase].micros / MICROS_PER_SECOND;
        size_t counts[MAX_DRAFT_TASKS] = {0};
        for (; i < self->phases.items[phase].end_task; i++) {
            counts[task_at(self, self->stretch.first + i)]++;
        }
        draft->phase_seconds[phase] = times_round(seconds);
        for (size_t task = 0; task < draft->task_count; task++) {
            draft->tasks[task].rates[phase] = (double)counts[task] / seconds;
        }
    }
}

static bool add_up_sample(Drafter *self) {
    const TimedTask *tasks = self->recording.tasks + self->sample.first;
    size_t count = self->sample.count;
    OwnTime *own_times = allocator_alloc(self->draft->allocator, count * sizeof *own_times);
    if (!own_times) {
        return false;
    }
    bool is_done = queueing_remove(self->draft, tasks, count, own_times, &self->queueing);
    for (size_t i = 0; is_done && i < count; i++) {
        TaskTotals *total = &self->totals[task_at(self, self->sample.first + i)];
        time_bins_add(&total->own, own_times[i].micros, own_times[i].weight);
        time_bins_add(&self->recorded, (double)tasks[i].duration_micros, 1);
        total->requests++;
    }
    ITEMS_FREE(self->draft->allocator, own_times, count);
    return is_done;
}

// The weighted times tell each task's shape and its part of the work. The total is known better.
static void set_times(Drafter *self) {
    double weighted_micros = 0;
    for (const TaskTotals *total = self->totals; total <= self->totals + MAX_DRAFT_TASKS; total++) {
        weighted_micros += total->requests > 0 ? total->requests * time_bins_mean(&total->own) : 0;
    }
    double factor = (self->recorded.total_micros - self->queueing.queued_micros) / weighted_micros;
    for (size_t i = 0; i < self->draft->task_count; i++) {
        DraftTask *task = &self->draft->tasks[i];
        const TaskTotals *total = &self->totals[i];
        if (total->requests > 0) {
            task->times =
                times_from_bins(&total->own, total->requests, factor * time_bins_mean(&total->own));
        } else {
            task->times = times_from_bins(&self->recorded, self->recorded.count, self->mean_micros);
            task->times_guess =
                "These are the times of all endpoints. Record a shorter period to get its own.";
        }
    }
}

static void describe_basis(const Drafter *self) {
    Draft *draft = self->draft;
    Range whole = {0, self->recording.count};
    buffer_add(&draft->basis, "Drafted from ");
    if (self->stretch.count < whole.count) {
        buffer_printf(
            &draft->basis, "the busiest %s of a recording of %s, which begin %s into it: ",
            draft_text_seconds(span_seconds(self, self->stretch)).text,
            draft_text_seconds(span_seconds(self, whole)).text,
            draft_text_seconds((double)self->recording.tasks[self->stretch.first].at_micros /
                               MICROS_PER_SECOND)
                .text);
    } else {
        buffer_printf(&draft->basis,
                      "a recording of %s: ", draft_text_seconds(span_seconds(self, whole)).text);
    }
    buffer_printf(&draft->basis, "%s requests a second, with a mean of %s and a p99 of %s.",
                  text_number(draft_requests(draft) / draft_seconds(draft)).text,
                  text_micros(time_bins_mean(&self->recorded)).text,
                  text_micros(time_bins_quantile(&self->recorded, 0.99)).text);
}

static void add_warnings(const Drafter *self) {
    Warnings *warnings = &self->draft->warnings;
    double queued_share = self->queueing.queued_micros / self->recorded.total_micros;
    if (queued_share > NOTABLE_QUEUEING) {
        warnings_add(warnings, "RECORDED_WAITING",
                     "With these limits, %s of the recorded time was queueing, and the draft's "
                     "times leave that out. It is an estimate, which holds only if {{threads}}, "
                     "{{connections}}, {{cores}} and their shares are as they were during the "
                     "recording. To try other sizes, edit the draft. A quieter recording is surer.",
                     text_percent(queued_share).text);
    }
    double dispersion = phases_dispersion(
        &self->phases, self->recording.tasks + self->stretch.first, 2 * self->mean_micros);
    if (dispersion > NOTABLE_DISPERSION) {
        warnings_add(warnings, "BURSTS_SMOOTHED",
                     "Requests came in short bursts that the draft's rates do not show: their "
                     "variance is %s times that of random arrivals. So the draft queues less than "
                     "the service, and its capacity may be too high.",
                     text_number(dispersion).text);
    }
}

static void warn_if_short(const Drafter *self) {
    Warnings *warnings = &self->draft->warnings;
    if (self->recording.count < ENOUGH_TASKS) {
        warnings_add(warnings, "SHORT_TRACE",
                     "The draft rests on %zu requests, and a p99 needs %d or more. Its rates and "
                     "times may be far off, so record for longer.",
                     self->recording.count, ENOUGH_TASKS);
    } else if (self->stretch.count < ENOUGH_TASKS) {
        warnings_add(warnings, "SHORT_TRACE",
                     "The draft's rates rest on the %zu requests of the busiest stretch, so chance "
                     "may have raised them. A longer one would take too long to simulate at the "
                     "service's limit.",
                     self->stretch.count);
    }
}

static bool fill_draft(Drafter *self, Saturation saturation, Problem *problem) {
    Draft *draft = self->draft;
    draft->threads = guess_threads(draft, saturation, 0);
    if (!draft_apply_options(draft, problem)) {
        return false;
    }
    measure_means(self);
    if (!choose_stretch(self, problem)) {
        return false;
    }
    choose_sample(self);
    add_tasks(self);
    if (!find_phases(self, self->stretch, &self->phases) || !add_up_sample(self)) {
        return problem_out_of_memory(problem);
    }
    Estimate threads = guess_threads(draft, saturation, (double)self->queueing.peak_concurrency);
    draft->threads = estimate_unless_given(draft->options.threads, threads);
    set_rates(self);
    set_times(self);
    describe_basis(self);
    add_warnings(self);
    warn_if_short(self);
    if (draft->phase_count == 1) {
        draft_set_steady_length(draft);
    }
    return true;
}

bool draft_from_trace(Draft *draft, TraceReader *reader, Problem *problem) {
    Recording recording;
    if (!trace_finish(reader, &recording, problem)) {
        return false;
    }
    Drafter *self = allocator_alloc(draft->allocator, sizeof *self);
    if (!self) {
        return problem_out_of_memory(problem);
    }
    self->draft = draft;
    self->recording = recording;
    self->endpoints = trace_endpoints(reader);
    trace_add_warnings(reader, &draft->warnings);
    bool is_filled = fill_draft(self, trace_saturation(reader), problem);
    allocator_free(draft->allocator, self, sizeof *self);
    return is_filled;
}
