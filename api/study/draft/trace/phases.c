#include "api/study/draft/trace/phases.h"

#include <math.h>

#include "core/sim/stretches.h"

// Cutting is slower than reading, so of many tasks it sees only every nth.
enum { ALL_SEEN_UP_TO = 5000, WIDEST_STEP = 16, MOST_SEEN = 40000 };

enum { SHORTEST_PHASE_MICROS = 1000, TASKS_IN_A_PERIOD = 5, FEWEST_PERIODS = 20 };

// Rates this close are one phase, however sure the difference is.
static const double SAME_RATE = 1.05;

typedef struct {
    double tasks;
    double micros;
} Piece;

static size_t step_for(size_t count) {
    size_t step = (count + ALL_SEEN_UP_TO - 1) / ALL_SEEN_UP_TO;
    size_t least = count / MOST_SEEN;
    return step <= WIDEST_STEP ? step : least > WIDEST_STEP ? least : WIDEST_STEP;
}

static bool find_stretches(const TimedTask *tasks, size_t count, Allocator *allocator,
                           Stretches *stretches) {
    size_t step = step_for(count);
    size_t seen_count = (count + step - 1) / step;
    TimedTask *seen = NULL;
    if (!ITEMS_ALLOC(allocator, seen, seen_count)) {
        return false;
    }
    for (size_t i = 0; i < seen_count; i++) {
        seen[i] = (TimedTask){tasks[i * step].at_micros - tasks[0].at_micros, 1};
    }
    bool is_found = stretches_find(&(Recording){seen, seen_count}, allocator, stretches);
    ITEMS_FREE(allocator, seen, seen_count);
    return is_found;
}

// The last piece is given the mean gap of the whole, which its last task would else lack.
static void measure_pieces(const Stretches *stretches, const TimedTask *tasks, size_t count,
                           Piece *pieces) {
    int64_t span = tasks[count - 1].at_micros - tasks[0].at_micros;
    size_t task = 0;
    double from = 0;
    for (size_t i = 0; i < stretches->count; i++) {
        bool is_last = i + 1 == stretches->count;
        double to = is_last ? (double)span * (double)count / (double)(count - 1)
                            : (double)stretches->items[i].end_micros;
        size_t first = task;
        while (task < count &&
               (is_last || (double)(tasks[task].at_micros - tasks[0].at_micros) < to)) {
            task++;
        }
        pieces[i] = (Piece){(double)(task - first), to - from};
        from = to;
    }
}

static double log_likelihood(Piece piece) {
    return piece.tasks > 0 ? piece.tasks * log(piece.tasks / piece.micros) : 0;
}

static Piece joined(Piece a, Piece b) {
    return (Piece){a.tasks + b.tasks, a.micros + b.micros};
}

static double loss_of_joining(Piece a, Piece b) {
    double ratio = a.tasks * b.micros / (b.tasks * a.micros);
    if (fmin(a.micros, b.micros) < SHORTEST_PHASE_MICROS || a.tasks + b.tasks == 0 ||
        (ratio < SAME_RATE && ratio > 1 / SAME_RATE)) {
        return 0;
    }
    return log_likelihood(a) + log_likelihood(b) - log_likelihood(joined(a, b));
}

// Joins neighbours that lose no more than this, until there are only `fewest`. Returns the count.
static size_t join_pieces(Piece *pieces, size_t count, double most_loss, size_t fewest) {
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (kept + count - i > fewest &&
            loss_of_joining(pieces[kept - 1], pieces[i]) <= most_loss) {
            pieces[kept - 1] = joined(pieces[kept - 1], pieces[i]);
        } else {
            pieces[kept++] = pieces[i];
        }
    }
    return kept;
}

static void keep_clearest(Piece *pieces, size_t count, Phases *phases) {
    double most_loss = 4; // chance alone gains as much
    count = join_pieces(pieces, count, most_loss, 1);
    while (count > MAX_DRAFT_PHASES) {
        most_loss *= 1.25;
        count = join_pieces(pieces, count, most_loss, MAX_DRAFT_PHASES);
    }
    size_t end_task = 0;
    for (phases->count = 0; phases->count < count; phases->count++) {
        end_task += (size_t)pieces[phases->count].tasks;
        phases->items[phases->count] = (Phase){end_task, pieces[phases->count].micros};
    }
}

bool phases_find(const TimedTask *tasks, size_t count, Allocator *allocator, Phases *phases) {
    Stretches stretches = {0};
    Piece *pieces = NULL;
    if (find_stretches(tasks, count, allocator, &stretches) &&
        ITEMS_ALLOC(allocator, pieces, stretches.count) && pieces) {
        measure_pieces(&stretches, tasks, count, pieces);
        keep_clearest(pieces, stretches.count, phases);
        ITEMS_FREE(allocator, pieces, stretches.count);
    }
    ARRAY_FREE(allocator, stretches);
    return phases->count > 0;
}

double phases_dispersion(const Phases *phases, const TimedTask *tasks, double period_micros) {
    double deviations = 0;
    double all_periods = 0;
    double start = (double)tasks[0].at_micros;
    size_t task = 0;
    for (const Phase *phase = phases->items; phase < phases->items + phases->count; phase++) {
        double count = (double)(phase->end_task - task);
        size_t periods = (size_t)fmin(phase->micros / period_micros, count / TASKS_IN_A_PERIOD);
        for (size_t i = 1; i <= periods; i++) {
            double end = start + phase->micros * (double)i / (double)periods;
            size_t first = task;
            while (task < phase->end_task && (double)tasks[task].at_micros < end) {
                task++;
            }
            double expected = count / (double)periods;
            double excess = (double)(task - first) - expected;
            deviations += excess * excess / expected;
        }
        all_periods += (double)periods;
        start += phase->micros;
        task = phase->end_task;
    }
    return all_periods >= FEWEST_PERIODS ? deviations / all_periods : 1;
}
