#include "core/scenario/engine/recovery.h"

#include "core/base/minmax.h"

static void release(Cohort *cohort, Slab *cohorts) {
    if (!cohort || --cohort->references > 0) {
        return;
    }
    RecoveryMeter *meter = cohort->meter;
    if (cohort->failed > cohort->arrived / 2 && cohort->second >= meter->failing_end) {
        meter->failing_end = cohort->second + 1;
    }
    slab_give(cohorts, cohort);
}

static Cohort *join(RecoveryMeter *meter, Slab *cohorts, int32_t second) {
    if (second >= meter->traffic_end) {
        release(meter->newest, cohorts);
        meter->newest = slab_take(cohorts);
        *meter->newest = (Cohort){.meter = meter, .second = second, .references = 1};
        meter->traffic_end = second + 1;
    }
    meter->newest->arrived++;
    meter->newest->references++;
    return meter->newest;
}

Cohort *recovery_count_arrival(RecoveryMeter *meter, Slab *cohorts, int64_t now) {
    int32_t second = (int32_t)(now / SECOND_MICROS);
    Cohort *cohort = join(meter, cohorts, second);
    cohort->whole = join(meter->whole, cohorts, second);
    return cohort;
}

void recovery_count_outcome(Cohort *cohort, Slab *cohorts, bool has_failed) {
    cohort->failed += has_failed;
    cohort->whole->failed += has_failed;
    release(cohort->whole, cohorts);
    release(cohort, cohorts);
}

double recovery_seconds(RecoveryMeter *meter, Slab *cohorts, const Scenario *scenario) {
    release(meter->newest, cohorts);
    meter->newest = NULL;
    if (meter->failing_end > 0 && meter->failing_end == meter->traffic_end) {
        return INFINITY;
    }
    int64_t from_micros = scenario_disturbance_end(scenario);
    int64_t to_micros = (int64_t)meter->failing_end * SECOND_MICROS;
    return from_micros < 0 ? 0 : (double)max_of(to_micros - from_micros, 0) / SECOND_MICROS;
}
