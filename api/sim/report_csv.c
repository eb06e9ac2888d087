// Every cell is a number or a word of our own, so none needs quoting.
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
static void add_row(Text *out, const Plan *plan, const RunResult *result) {
    Figures figures = run_figures(result);
    for (size_t i = 0; i < figures.count; i++) {
        add_figure_value(out, &figures.items[i]);
        text_add(out, ",");
    }
    Warnings warnings = {.out = out, .codes_only = true};
    put_run_warnings(&warnings, result);
    put_plan_warnings(&warnings, plan);
    text_add(out, "\n");
}

void report_csv(const Plan *plan, Text *out) {
    Figures first = run_figures(&plan->study.runs[0]);
    add_header(out, &first);
    for (size_t run = 0; run < plan->study.scenario_count; run++) {
        add_row(out, plan, &plan->study.runs[run]);
    }
}
