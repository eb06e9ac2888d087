#include "core/base/statistics.h"

#include <math.h>

#include "core/base/allocator.h"

void statistics_add(Statistics *statistics, double sample) {
    double deviation = sample - statistics->mean;
    statistics->mean += deviation / (double)++statistics->count;
    statistics->squared_deviations += deviation * (sample - statistics->mean);
}

// The 97.5th percentile. Past the table, Fisher's expansion is right to three decimals.
static double student_t(int64_t degrees_of_freedom) {
    static const double TABLE[] = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646};
    if (degrees_of_freedom <= (int64_t)COUNT_OF(TABLE)) {
        return TABLE[degrees_of_freedom - 1];
    }
    double x = 1 / (double)degrees_of_freedom;
    return 1.95996 + x * (2.37227 + x * (2.82250 + x * 2.55585));
}

Interval statistics_interval(const Statistics *statistics) {
    if (statistics->count < 2) {
        return (Interval){NAN, NAN};
    }
    double count = (double)statistics->count;
    double standard_error = sqrt(statistics->squared_deviations / (count - 1) / count);
    double margin = student_t(statistics->count - 1) * standard_error;
    return (Interval){statistics->mean - margin, statistics->mean + margin};
}
