#include <inttypes.h>
#include <stdio.h>

#include "api/json/writer.h"
#include "api/render/render.h"

enum { DETAIL_SIZE = 256 };

void put_warning(Text *out, const char *code, const char *detail) {
    begin_object(out, NULL);
    put_name(out, "code", code);
    put_string(out, "detail", detail);
    end_object(out);
}

void put_config_warnings(Text *out, const Config *config) {
    char detail[DETAIL_SIZE];
    if (config_max_is_unreachable(config)) {
        snprintf(detail, sizeof detail,
                 "The pool stops growing at %" PRId64 " of its %" PRId64 " threads, because only a "
                 "full queue adds more and this queue is unbounded. Bound the queue, or raise "
                 "corePoolSize.",
                 config_reachable_size(config), config->max_size);
        put_warning(out, "MAX_UNREACHABLE", detail);
    }
    if (config_loses_silently(config)) {
        snprintf(detail, sizeof detail,
                 "%s throws tasks away without telling their submitter, so a Future of such a task "
                 "never completes. ABORT and CALLER_RUNS lose nothing unseen.",
                 POLICY_NAMES[config->policy]);
        put_warning(out, "SILENT_LOSS", detail);
    }
}

void put_no_threads_warning(Text *out) {
    put_warning(out, "NO_THREADS",
                "Tasks are queued, but no thread can take them. Add one with POST "
                "/executors/{id}/threads, or create the executor with \"model\":\"JDK\" to have "
                "threads made on demand.");
}
