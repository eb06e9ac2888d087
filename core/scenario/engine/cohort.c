#include "core/scenario/engine/cohort.h"

#include "core/base/minmax.h"

enum { ENOUGH_REQUESTS = 100 };

static void judge(CohortMeter *meter, const Cohort *cohort) {
    WorstPeriod *worst = &meter->worst;
    int32_t succeeded = cohort->arrived - cohort->failed;
    if (cohort->failed > succeeded) {
        meter->failing_periods++;
        meter->failing_end_micros =
            max_of(meter->failing_end_micros, cohort->start_micros + meter->period_micros);
    }
    if (cohort->arrived >= ENOUGH_REQUESTS) {
        worst->failed_fraction =
            fmax(worst->failed_fraction, (double)cohort->failed / cohort->arrived);
    }
    if (succeeded >= ENOUGH_REQUESTS) {
        worst->mean_response_micros =
            fmax(worst->mean_response_micros, cohort->response_micros / succeeded);
    }
}

// A cohort counts as one reference to its wider one, and hands its figures on when it is judged.
static void release(Cohort *cohort, Slab *cohorts) {
    while (cohort && --cohort->references == 0) {
        Cohort *wider = cohort->wider;
        judge(cohort->meter, cohort);
        if (wider) {
            wider->arrived += cohort->arrived;
            wider->failed += cohort->failed;
            wider->response_micros += cohort->response_micros;
        }
        slab_give(cohorts, cohort);
        cohort = wider;
    }
}

static Cohort *refer_to_newest(CohortMeter *meter, Slab *cohorts, int64_t now) {
    if (now >= meter->traffic_end_micros) {
        release(meter->newest, cohorts);
        Cohort *wider = meter->wider ? refer_to_newest(meter->wider, cohorts, now) : NULL;
        meter->newest = slab_take(cohorts);
        *meter->newest = (Cohort){meter, wider, now - now % meter->period_micros, .references = 1};
        meter->traffic_end_micros = meter->newest->start_micros + meter->period_micros;
    }
    meter->newest->references++;
    return meter->newest;
}

Cohort *cohort_join(CohortMeter *meter, Slab *cohorts, int64_t now) {
    Cohort *cohort = refer_to_newest(meter, cohorts, now);
    cohort->arrived++;
    return cohort;
}

void cohort_count_outcome(Cohort *cohort, Slab *cohorts, int64_t response_micros) {
    if (response_micros < 0) {
        cohort->failed++;
    } else {
        cohort->response_micros += (double)response_micros;
    }
    release(cohort, cohorts);
}

void cohort_meter_finish(CohortMeter *meter, Slab *cohorts) {
    release(meter->newest, cohorts);
    meter->newest = NULL;
}

double cohort_meter_recovery_seconds(const CohortMeter *meter, const Scenario *scenario) {
    int64_t to_micros = meter->failing_end_micros;
    if (to_micros > 0 && to_micros == meter->traffic_end_micros) {
        return INFINITY;
    }
    int64_t from_micros = scenario_disturbance_end(scenario);
    return from_micros < 0 ? 0 : (double)max_of(to_micros - from_micros, 0) / SECOND_MICROS;
}
