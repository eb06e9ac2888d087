// The method is Bayesian blocks (Scargle and others, 2013): dynamic programming finds the cuts that
// make the tasks likeliest, where each cut has a price. To stay linear, it tries few beginnings for
// each stretch: all recent tasks, ever fewer of the older ones, and a few that were best.
#include "core/sim/stretches.h"

#include <assert.h>
#include <math.h>

#include "core/base/minmax.h"
#include "core/base/statistics.h"

// A task whose index ends in k zero bits is a candidate until two more such tasks have come.
// The larger k is, the less often it is tried.
enum { LEVELS = 14, LEVELS_ALWAYS_TRIED = 4 };

// The first candidates are those that have been best. With only one, a chance cluster would push
// out the true beginning for good, and so become a stretch.
enum { KEPT = 3, CANDIDATES = KEPT + 2 * LEVELS };

// Stamps are taken to be no coarser than this. Tasks that share a coarser one are a true burst.
enum { COARSEST_TICK_MICROS = 1000 };

// A task at which a stretch may begin.
typedef struct {
    size_t task;
    int64_t at_micros;
    double score;    // of the best cuts up to here
    double size_sum; // of the tasks before it
} Candidate;

typedef struct {
    const Recording *recording;
    int64_t tick_micros;
    double cut_price;
    double mean_log_micros;
    double log_deviation;
    Candidate candidates[CANDIDATES];
} Cutter;

static Cutter cutter_for(const Recording *recording) {
    const TimedTask *tasks = recording->tasks;
    int64_t tick = COARSEST_TICK_MICROS;
    Statistics logs = {0};
    for (size_t i = 0; i < recording->count; i++) {
        int64_t gap = i > 0 ? tasks[i].at_micros - tasks[i - 1].at_micros : 0;
        tick = gap > 0 ? min_of(tick, gap) : tick;
        statistics_add(&logs, log((double)tasks[i].duration_micros));
    }
    // Durations that differ by a few percent are the same for a pool.
    double deviation = fmax(sqrt(logs.squared_deviations / (double)logs.count), 0.1);
    return (Cutter){.recording = recording,
                    .tick_micros = tick,
                    .cut_price = 4 + 0.5 * log((double)recording->count),
                    .mean_log_micros = logs.mean,
                    .log_deviation = deviation};
}

// A duration in standard deviations, limited so that one odd task is no change.
static double size_of(const Cutter *cutter, size_t task) {
    double log_micros = log((double)cutter->recording->tasks[task].duration_micros);
    return fmax(-3, fmin((log_micros - cutter->mean_log_micros) / cutter->log_deviation, 3));
}

// The log-likelihood of Poisson arrivals and normal sizes, less what all ways of cutting share.
static double score_of(const Cutter *cutter, const Candidate *from, const Candidate *to) {
    double count = (double)(to->task - from->task);
    double micros = (double)(to->at_micros - from->at_micros + cutter->tick_micros);
    double sizes = to->size_sum - from->size_sum;
    return count * log(count / micros) + sizes * sizes / (2 * count) - cutter->cut_price;
}

// Scores `here` by the best of the first `count` candidates, which it keeps. Returns its task.
static size_t choose_beginning(Cutter *cutter, size_t count, Candidate *here) {
    Candidate *candidates = cutter->candidates;
    assert(count >= KEPT);
    double scores[CANDIDATES];
    size_t best = 0;
    size_t worst_kept = 0;
    for (size_t i = 0; i < count; i++) {
        scores[i] = candidates[i].score + score_of(cutter, &candidates[i], here);
        best = scores[i] > scores[best] ? i : best;
        worst_kept = i < KEPT && scores[i] < scores[worst_kept] ? i : worst_kept;
    }
    here->score = scores[best];
    if (best >= KEPT) {
        candidates[worst_kept] = candidates[best];
    }
    return candidates[best].task;
}

// Sets, for each task, where the stretch that ends at it would best begin.
static void find_beginnings(Cutter *cutter, uint32_t *beginnings) {
    Candidate here = {0};
    for (size_t task = 1; task < cutter->recording->count; task++) {
        here = (Candidate){task, cutter->recording->tasks[task].at_micros,
                           .size_sum = here.size_sum + size_of(cutter, task - 1)};
        int64_t level = min_of(__builtin_ctzll(task), LEVELS - 1);
        size_t tried = KEPT + 2 * (size_t)min_of(LEVELS_ALWAYS_TRIED + level, LEVELS);
        beginnings[task] = (uint32_t)choose_beginning(cutter, tried, &here);
        cutter->candidates[KEPT + 2 * (size_t)level + (task >> (level + 1) & 1)] = here;
    }
}

static double mean_gap(const TimedTask *tasks, size_t from, size_t to) {
    return (double)(tasks[to].at_micros - tasks[from].at_micros) / (double)(to - from);
}

// Follows the beginnings back from the last task. A task on a cut belongs to the denser side, so a
// burst keeps both its first task and its last.
static bool collect(const Recording *recording, const uint32_t *beginnings, Allocator *allocator,
                    Stretches *stretches) {
    const TimedTask *tasks = recording->tasks;
    size_t last = recording->count - 1;
    size_t count = 1;
    for (size_t cut = beginnings[last]; cut > 0; cut = beginnings[cut]) {
        count++;
    }
    if (!ARRAY_RESERVE(allocator, *stretches, count)) {
        return false;
    }
    stretches->count = count;
    stretches->items[--count] = (Stretch){recording->count, tasks[last].at_micros};
    for (size_t next = last, cut = beginnings[last]; cut > 0; next = cut, cut = beginnings[cut]) {
        bool is_denser = mean_gap(tasks, beginnings[cut], cut) < mean_gap(tasks, cut, next);
        stretches->items[--count] = (Stretch){cut + is_denser, tasks[cut].at_micros};
    }
    return true;
}

bool stretches_find(const Recording *recording, Allocator *allocator, Stretches *stretches) {
    assert(recording->count > 0 && recording->count <= UINT32_MAX && stretches->count == 0);
    size_t bytes = recording->count * sizeof(uint32_t);
    uint32_t *beginnings = allocator_alloc(allocator, bytes);
    if (!beginnings) {
        return false;
    }
    Cutter cutter = cutter_for(recording);
    find_beginnings(&cutter, beginnings);
    bool is_collected = collect(recording, beginnings, allocator, stretches);
    allocator_free(allocator, beginnings, bytes);
    return is_collected;
}
