#include "api/executors/render/warnings.h"

#include "api/base/warnings.h"

static void add_no_threads(Warnings *warnings) {
    warnings_add(warnings, "NO_THREADS",
                 "Tasks are queued, but no thread can take them. Add one with POST "
                 "/executors/{id}/threads, or create the executor with \"model\":\"JDK\" to have "
                 "threads made on demand.");
}

void render_summary_warnings(Buffer *out, const Summary *summary) {
    Warnings warnings = warnings_empty(out->allocator);
    warnings_add_for_config(&warnings, &summary->config);
    if (summary->stranded) {
        add_no_threads(&warnings);
    }
    warnings_write_json(&warnings, out);
    warnings_free(&warnings);
}

void render_no_threads_warning(Buffer *out) {
    Warnings warnings = warnings_empty(out->allocator);
    add_no_threads(&warnings);
    warnings_write_json(&warnings, out);
    warnings_free(&warnings);
}
