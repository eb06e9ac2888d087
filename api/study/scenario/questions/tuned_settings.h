// The settings that a tuning may change, and their ranges. Call these within document_build.
#ifndef STEPPOOL_API_STUDY_SCENARIO_QUESTIONS_TUNED_SETTINGS_H
#define STEPPOOL_API_STUDY_SCENARIO_QUESTIONS_TUNED_SETTINGS_H

#include "api/study/scenario/study.h"
#include "core/scenario/search/tune.h"

typedef struct {
    size_t count;
    const char *paths[MAX_TUNED]; // in the document
    TunePoint low;
    TunePoint high;
    TunePoint given;      // the scenario's own values, moved into their ranges
    bool has_fixed_pools; // a maximumPoolSize follows a tuned corePoolSize down, as well as up
} TunedSettings;

// From `tune`. Without it, they are the sizes of the resources and pools that the traffic uses.
bool tuned_settings_read(TunedSettings *tuned, ScenarioStudy *study);

// The point as values by path. If it would put a pool's core size above its maximum, the one of the
// two that is not tuned moves with the other, and is among the settings.
json_t *tuned_settings_at(const TunedSettings *tuned, json_t *root, const TunePoint *point);

#endif
