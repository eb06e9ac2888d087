#include "api/study/draft/scrape/period.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

#define SCRAPE_AGAIN " Take two scrapes of one process, some minutes apart."

static const double SHORTEST_SECONDS = 1;
static const double LONGEST_UPTIME_SECONDS = 1e10;

// The two scrapes meet somewhere between these lines. Both are 0 for one scrape.
typedef struct {
    uint64_t last_of_first;   // the last line that the second scrape repeats
    uint64_t first_of_second; // the first line that repeats one
} Seam;

static Seam find_seam(const ScrapeReader *reader) {
    Seam seam = {0};
    for (size_t i = 0; i < reader->series.count; i++) {
        const uint64_t *lines = reader->series.items[i].lines;
        if (lines[1] > 0) {
            seam.last_of_first = lines[0];
            bool is_earlier = seam.first_of_second == 0 || lines[1] < seam.first_of_second;
            seam.first_of_second = is_earlier ? lines[1] : seam.first_of_second;
        }
    }
    return seam;
}

// Returns how many series the metric has, and the last of them.
static size_t find_series(const ScrapeReader *reader, Metric metric, const Series **found) {
    size_t count = 0;
    for (size_t i = 0; i < reader->series.count; i++) {
        if (reader->series.items[i].metric == metric) {
            *found = &reader->series.items[i];
            count++;
        }
    }
    return count;
}

static bool check_kind_of_scrape(const ScrapeReader *reader, Problem *problem) {
    const Series *series;
    if (find_series(reader, METRIC_REQUESTS, &series) == 0) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The metrics have no %s, so they show no traffic. Spring Boot adds it "
                           "to /actuator/prometheus with the first request. Scrape the service "
                           "before and after a busy period, or draft from its access log.",
                           METRIC_NAMES[METRIC_REQUESTS]);
    }
    size_t processes = find_series(reader, METRIC_UPTIME, &series);
    if (processes == 0) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The metrics have no %s, so the time that they cover is unknown. Keep "
                           "the whole scrape, unfiltered.",
                           METRIC_NAMES[METRIC_UPTIME]);
    }
    if (processes > 1) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The metrics are of %zu processes, since %s has that many sets of "
                           "labels." SCRAPE_AGAIN,
                           processes, METRIC_NAMES[METRIC_UPTIME]);
    }
    return true;
}

static bool refuse_partial(const Series *series, Problem *problem) {
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       "The series of %s in line %" PRIu64 " is in only one of the two scrapes, so "
                       "the other was cut short or filtered." SCRAPE_AGAIN,
                       METRIC_NAMES[series->metric], series->lines[0]);
}

// Sets `later` to the scrape that was taken last, since files may be given in either order.
static bool find_period(const ScrapeReader *reader, Seam seam, Period *period, size_t *later,
                        Problem *problem) {
    const Series *uptime = NULL;
    const Series *start = NULL;
    find_series(reader, METRIC_UPTIME, &uptime);
    find_series(reader, METRIC_START_TIME, &start);
    assert(uptime);
    const double *up = uptime->values;
    if (seam.first_of_second == 0) {
        *period = (Period){PERIOD_OF_UPTIME, up[0]};
        return true;
    }
    if (uptime->lines[1] == 0) {
        return refuse_partial(uptime, problem);
    }
    bool knows_start = start && start->lines[1] > 0;
    if (knows_start ? fabs(start->values[1] - start->values[0]) > 1 : up[1] < up[0]) {
        *later = !knows_start || start->values[1] > start->values[0];
        *period = (Period){PERIOD_SINCE_RESTART, up[*later]};
    } else {
        *later = up[1] >= up[0];
        *period = (Period){PERIOD_BETWEEN_SCRAPES, fabs(up[1] - up[0])};
    }
    return true;
}

static bool check_period(Period period, Problem *problem) {
    if (period.seconds >= SHORTEST_SECONDS && period.seconds <= LONGEST_UPTIME_SECONDS) {
        return true;
    }
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       "By %s, the metrics cover %g s, which gives no rate.%s" SCRAPE_AGAIN,
                       METRIC_NAMES[METRIC_UPTIME], period.seconds,
                       period.seconds == 0 ? " The same scrape may have been given twice." : "");
}

static bool subtract(Series *series, size_t later, Problem *problem) {
    double before = series->values[1 - later];
    double after = series->values[later];
    if (after < before) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "%s falls from %.15g in line %" PRIu64 " to %.15g in line %" PRIu64
                           ", and in one process it can only grow." SCRAPE_AGAIN,
                           METRIC_NAMES[series->metric], before, series->lines[1 - later], after,
                           series->lines[later]);
    }
    series->values[0] = after - before;
    return true;
}

// A series that was seen once, within the seam, may end the first scrape or begin the second.
// Series appear and never vanish, so it is of the later one, unless the input was cut short.
static bool is_only_in_earlier(const ScrapeReader *reader, const Series *series, Seam seam,
                               size_t later) {
    if (series->lines[1] > 0 || seam.first_of_second == 0) {
        return false;
    }
    if (later == 0) {
        return series->lines[0] > seam.first_of_second;
    }
    return series->lines[0] <
           (reader->lacks_last_line_end ? seam.first_of_second : seam.last_of_first);
}

bool period_measure(ScrapeReader *reader, Period *period, Problem *problem) {
    Seam seam = find_seam(reader);
    size_t later = 0;
    if (!check_kind_of_scrape(reader, problem) ||
        !find_period(reader, seam, period, &later, problem) || !check_period(*period, problem)) {
        return false;
    }
    bool is_difference = period->kind == PERIOD_BETWEEN_SCRAPES;
    size_t kept = 0;
    for (size_t i = 0; i < reader->series.count; i++) {
        Series series = reader->series.items[i];
        bool is_counter = metric_is_counter(series.metric);
        if (is_only_in_earlier(reader, &series, seam, later)) {
            if (is_difference) {
                return refuse_partial(&series, problem);
            }
            continue;
        }
        if (series.lines[1] > 0 && !(is_difference && is_counter)) {
            series.values[0] = series.values[later];
        } else if (series.lines[1] > 0 && !subtract(&series, later, problem)) {
            return false;
        }
        reader->series.items[kept++] = series;
    }
    reader->series.count = kept;
    return true;
}
