// Every cell is a number or a word of our own, so none needs quoting.
#include "api/json/writer.h"
#include "api/sim/caveats.h"
#include "api/sim/figures.h"
#include "api/sim/report.h"

static void add_header(Text *out, const Figures *figures) {
    for (size_t i = 0; i < figures->count; i++) {
        const Figure *figure = &figures->items[i];
        if (i >= POOL_FIGURES && figure->group) {
            text_printf(out, "%s.", figure->group);
        }
        text_printf(out, "%s,", figure->name);
    }
    text_add(out, "warnings\n");
}

// A table has no other place for warnings, so each row has the codes of all that concern it.
// `shared` is the JSON of the plan's own.
static void add_warning_codes(Text *out, const RunResult *result, const char *shared) {
    Text warnings = {.allocator = out->allocator};
    begin_array(&warnings, NULL);
    put_run_warnings(&warnings, result);
    if (*shared) {
        put_json(&warnings, NULL, shared);
    }
    end_array(&warnings);

    Document document = {.allocator = out->allocator};
    Problem problem;
    if (warnings.failed || !document_parse(&document, warnings.bytes, warnings.length, &problem)) {
        out->failed = true;
    }
    for (size_t i = 0; !out->failed && i < json_array_size(document.root); i++) {
        json_t *code = json_object_get(json_array_get(document.root, i), "code");
        text_printf(out, "%s%s", i > 0 ? " " : "", json_string_value(code));
    }
    document_clear(&document);
    text_clear(&warnings);
}

void report_csv(const Plan *plan, Text *out) {
    Text warnings = {.allocator = out->allocator};
    put_plan_warnings(&warnings, plan);
    const char *shared = text_string(&warnings);
    out->failed |= warnings.failed;
    for (size_t run = 0; shared && run < plan->study.scenario_count; run++) {
        Figures figures = run_figures(&plan->study.runs[run]);
        if (run == 0) {
            add_header(out, &figures);
        }
        for (size_t i = 0; i < figures.count; i++) {
            add_figure_value(out, &figures.items[i]);
            text_add(out, ",");
        }
        add_warning_codes(out, &plan->study.runs[run], shared);
        text_add(out, "\n");
    }
    text_clear(&warnings);
}
