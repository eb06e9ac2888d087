#include "api/render/warnings.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "api/base/problem.h"
#include "api/json/writer.h"

enum { DETAIL_SIZE = 2 * PROBLEM_DETAIL_SIZE }; // a warning may quote a problem

void put_warning(Warnings *warnings, const char *code, const char *detail) {
    Text *out = warnings->out;
    if (warnings->codes_only) {
        text_printf(out, "%s%s", warnings->count > 0 ? " " : "", code);
    } else {
        begin_object(out, NULL);
        put_name(out, "code", code);
        put_string(out, "detail", detail);
        end_object(out);
    }
    warnings->count++;
}

void put_warning_printf(Warnings *warnings, const char *code, const char *format, ...) {
    char detail[DETAIL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    put_warning(warnings, code, detail);
}

void put_config_warnings(Warnings *warnings, const Config *config) {
    if (config_max_is_unreachable(config)) {
        put_warning_printf(
            warnings, "MAX_UNREACHABLE",
            "The pool stops growing at %" PRId64 " of its %" PRId64 " threads, because only a "
            "full queue adds more and this queue is unbounded. Bound the queue, or raise "
            "corePoolSize.",
            config_reachable_size(config), config->max_size);
    }
    if (config_loses_silently(config)) {
        put_warning_printf(
            warnings, "SILENT_LOSS",
            "%s throws tasks away without telling their submitter, so a Future of such a task "
            "never completes. ABORT and CALLER_RUNS lose nothing unseen.",
            POLICY_NAMES[config->policy]);
    }
}

void put_no_threads_warning(Warnings *warnings) {
    put_warning(warnings, "NO_THREADS",
                "Tasks are queued, but no thread can take them. Add one with POST "
                "/executors/{id}/threads, or create the executor with \"model\":\"JDK\" to have "
                "threads made on demand.");
}
