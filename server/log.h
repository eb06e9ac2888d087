// One-line logs on standard error. Thread-safe.
#ifndef STEPPOOL_SERVER_LOG_H
#define STEPPOOL_SERVER_LOG_H

#include "api/base/buffer.h"

// Control characters become '?', so that users' text cannot forge a line.
PRINTF_LIKE(1) void log_info(const char *format, ...);
PRINTF_LIKE(1) void log_error(const char *format, ...);

#endif
