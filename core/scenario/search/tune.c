#include "core/scenario/search/tune.h"

#include <math.h>
#include <string.h>

#include "core/base/minmax.h"

// A batch is the new trials of one call. It does not depend on the cores, so the answer does not.
enum { BATCH_TRIALS = 4, FIRST_SAMPLES = 160, COARSE_SAMPLES = 8, FINE_SAMPLES = 40 };

static size_t new_trials(const TuneSearch *search) {
    return search->trials.count - search->judged_count;
}

// The functions below look for the first of some points that meets the objective, and put it in
// `answer`. This one takes the next point, and returns true when there is no use in going on:
// either the answer is known, or trials must be run first.
static bool try_point(TuneSearch *search, const TunePoint *point) {
    for (size_t i = 0; i < search->trials.count; i++) {
        if (memcmp(&search->trials.items[i].point, point, sizeof *point) == 0) {
            search->answer = search->trials.items[i].meets ? i : search->answer;
            return search->trials.items[i].meets;
        }
    }
    ARRAY_PUSH(search->trials, (TuneTrial){.point = *point});
    return new_trials(search) == BATCH_TRIALS;
}

static TuneStatus status_of(const TuneSearch *search, bool has_stopped) {
    return new_trials(search) > 0 ? TUNE_NEEDS_TRIALS : has_stopped ? TUNE_FOUND : TUNE_NOT_FOUND;
}

bool tune_search_is_exhaustive(const TuneSearch *search) {
    double points = 1;
    for (size_t i = 0; i < search->count; i++) {
        points *= (double)(search->high.values[i] - search->low.values[i] + 1);
    }
    return points <= MAX_EXHAUSTIVE_POINTS;
}

static TuneStatus try_all(TuneSearch *search) {
    TunePoint point = search->low;
    while (!try_point(search, &point)) {
        size_t i = search->count;
        for (; i > 0 && point.values[i - 1] == search->high.values[i - 1]; i--) {
            point.values[i - 1] = search->low.values[i - 1];
        }
        if (i == 0) {
            return status_of(search, false);
        }
        point.values[i - 1]++;
    }
    return status_of(search, true);
}

// Sizes matter by their ratios, so this is the value that far from `low` to `high` on a log scale.
static int64_t interpolate(int64_t low, int64_t high, double share) {
    double value = (double)(low + 1) * pow((double)(high + 1) / (double)(low + 1), share) - 1;
    return min_of(max_of(llround(value), low), high);
}

// The Halton sequence fills a range evenly, however few of its points are used.
static double halton(int index, size_t dimension) {
    static const int BASES[MAX_TUNED] = {2, 3, 5, 7, 11, 13, 17, 19};
    int base = BASES[dimension];
    double share = 0;
    double weight = 1;
    for (; index > 0; index /= base) {
        weight /= base;
        share += weight * (index % base);
    }
    return share;
}

// Tries the point. Then, for the settings from `first_free` on, it tries the highest and samples.
// Points that are likely to meet the objective go alone, because those are the costly ones.
static TuneStatus try_around(TuneSearch *search, TunePoint point, size_t first_free, int samples) {
    bool has_stopped = try_point(search, &point);
    for (int sample = 0; sample <= samples && !has_stopped; sample++) {
        if (sample <= 1 && new_trials(search) > 0) {
            break;
        }
        for (size_t i = first_free; i < search->count; i++) {
            double share = sample == 0 ? 1 : halton(sample, i - first_free);
            point.values[i] = interpolate(search->low.values[i], search->high.values[i], share);
        }
        has_stopped = try_point(search, &point);
    }
    return status_of(search, has_stopped);
}

static TunePoint answer_with(const TuneSearch *search, size_t setting, int64_t value) {
    TunePoint point = search->trials.items[search->answer].point;
    point.values[setting] = value;
    return point;
}

static int64_t answer_value(const TuneSearch *search, size_t setting) {
    return search->trials.items[search->answer].point.values[setting];
}

// Bisects below the answer, with the later settings free to change. Returns false if it needs
// trials.
static bool bisect(TuneSearch *search, size_t setting) {
    for (int64_t least = search->low.values[setting]; least < answer_value(search, setting);) {
        int64_t value = interpolate(least, answer_value(search, setting) - 1, 0.5);
        TuneStatus status =
            try_around(search, answer_with(search, setting, value), setting + 1, COARSE_SAMPLES);
        if (status == TUNE_NEEDS_TRIALS) {
            return false;
        }
        least = status == TUNE_FOUND ? least : value + 1;
    }
    return true;
}

// Looks harder at one below each setting. TUNE_FOUND means that the answer has got lower.
static TuneStatus lower_by_one(TuneSearch *search) {
    TuneStatus status = TUNE_NOT_FOUND;
    for (size_t i = 0; i < search->count && status == TUNE_NOT_FOUND; i++) {
        int64_t value = answer_value(search, i) - 1;
        if (value >= search->low.values[i]) {
            status = try_around(search, answer_with(search, i, value), i + 1, FINE_SAMPLES);
        }
    }
    return status;
}

static TuneStatus descend(TuneSearch *search) {
    TuneStatus status = TUNE_FOUND;
    while (status == TUNE_FOUND) {
        for (size_t i = 0; i < search->count; i++) {
            if (!bisect(search, i)) {
                return TUNE_NEEDS_TRIALS;
            }
        }
        status = lower_by_one(search);
    }
    return status == TUNE_NOT_FOUND ? TUNE_FOUND : status;
}

TuneStatus tune_search_advance(TuneSearch *search) {
    if (!ARRAY_RESERVE(search->allocator, search->trials, BATCH_TRIALS)) {
        return TUNE_OUT_OF_MEMORY;
    }
    search->judged_count = search->trials.count;
    if (tune_search_is_exhaustive(search)) {
        return try_all(search);
    }
    TuneStatus status = try_around(search, search->first, 0, FIRST_SAMPLES);
    if (status == TUNE_NOT_FOUND) {
        status = status_of(search, try_point(search, &search->low));
    }
    return status == TUNE_FOUND ? descend(search) : status;
}

void tune_search_destroy(TuneSearch *search) {
    ARRAY_FREE(search->allocator, search->trials);
    search->trials.items = NULL;
    search->trials.count = search->trials.capacity = 0;
}
