// Warnings, for whichever kind of reply they go into.
#ifndef STEPPOOL_API_RENDER_WARNINGS_H
#define STEPPOOL_API_RENDER_WARNINGS_H

#include "api/base/text.h"
#include "core/config.h"

// Where warnings go: as {"code", "detail"} objects into a JSON array that is open, or as bare codes
// with spaces between.
typedef struct {
    Text *out;
    bool codes_only;
    size_t count;
} Warnings;

void put_warning(Warnings *warnings, const char *code, const char *detail);
PRINTF_LIKE(3)
void put_warning_printf(Warnings *warnings, const char *code, const char *format, ...);

// MAX_UNREACHABLE and SILENT_LOSS, where they apply.
void put_config_warnings(Warnings *warnings, const Config *config);
void put_no_threads_warning(Warnings *warnings);

#endif
