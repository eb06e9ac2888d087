// Figures and names as people read them. Each is returned by value, for use as a printf argument.
#ifndef STEPPOOL_API_STUDY_SCENARIO_OUTPUT_TEXT_H
#define STEPPOOL_API_STUDY_SCENARIO_OUTPUT_TEXT_H

#include <jansson.h>

#include "core/scenario/station_graph.h"

typedef struct {
    char text[64];
} ShortText;

typedef struct {
    char text[128];
} StationPath;

// What does not fit is cut.
typedef struct {
    char text[1024];
} LongText;

ShortText text_exact(double value);      // 12,345.678
ShortText text_number(double value);     // 0.0123, 12.3, 12,345
ShortText text_percent(double fraction); // never 0% or 100% unless it is exactly that
ShortText text_micros(double micros);    // 850 ms, 2.6 s
ShortText text_units(const Station *station, double count); // 10 threads, 1 permit, 4 cores

StationPath text_station(const Scenario *scenario, int station);              // resources.db
LongText text_stations(const Scenario *scenario, const StationSet *stations); // a and b
LongText text_settings(json_t *settings); // resources.db.size=20 and sources.web.retries=0

#endif
