// The reports of the two questions about one pool.
#include "api/study/pool/questions.h"
#include "server/cli/report/figures.h"
#include "server/cli/report/reports.h"
#include "server/cli/report/sections.h"

enum { MOST_ENDPOINTS = 5 };

static void add_figures(Table *table, json_t *run) {
    double on_caller = number_at(run, "callerRan") / number_at(run, "submitted");
    table_set_figure(table, "Busy", figure_percent(number_at(run, "utilization")));
    table_set_figure(table, "Mean wait", figure_millis(number_at(run, "waitMillis.mean")));
    table_set_figure(table, "p99 wait", figure_millis(number_at(run, "waitMillis.p99")));
    table_set_figure(table, "p99 response", figure_millis(number_at(run, "responseMillis.p99")));
    table_set_figure(table, "Lost", figure_percent(number_at(run, "lostFraction")));
    table_set_figure(table, "On caller", on_caller > 0 ? figure_percent(on_caller) : NULL);
}

// So that a wrong column or unit is seen.
static const char *describe_source(json_t *source) {
    Buffer text = {.allocator = document_scratch()};
    buffer_printf(&text, "Read as %s", string_at(source, "format"));
    if (member_at(source, "durationColumn")) {
        buffer_printf(&text, ", with durations from \"%s\"", string_at(source, "durationColumn"));
    }
    if (member_at(source, "durationUnit")) {
        buffer_printf(&text, " in %s", string_at(source, "durationUnit"));
    }
    double left_out = number_at(source, "filteredRows") + number_at(source, "skippedRows");
    if (left_out > 0) {
        buffer_printf(&text, "; %s of %s rows are left out", figure_number(left_out),
                      figure_number(number_at(source, "rows")));
    }
    buffer_add(&text, ".");
    return buffer_string(&text);
}

static void write_endpoints(Page *page, json_t *workload) {
    json_t *endpoints = member_at(workload, "endpoints");
    size_t count = json_array_size(endpoints);
    size_t shown = page->is_verbose || count <= MOST_ENDPOINTS ? count : MOST_ENDPOINTS;
    Table table = {0};
    for (size_t i = 0; count > 1 && i < shown; i++) {
        json_t *endpoint = json_array_get(endpoints, i);
        double millis = number_at(endpoint, "totalDurationMillis");
        table_add_row(&table);
        table_set_name(&table, "Endpoint", string_at(endpoint, "name"));
        table_set_figure(&table, "Tasks", figure_number(number_at(endpoint, "tasks")));
        table_set_figure(&table, "Mean", figure_millis(millis / number_at(endpoint, "tasks")));
        table_set_words(&table, "Share of the work",
                        figure_bar(page, millis / number_at(workload, "totalDurationMillis")));
    }
    table_write(page, shown < count ? "The busiest endpoints" : "Endpoints", &table);
}

static void write_workload(Page *page, json_t *workload) {
    double tasks = number_at(workload, "tasks");
    page_heading(page, "Traffic");
    page_paragraph(
        page, STYLE_NONE,
        document_printf("%s task%s in %s, each of %s on average; %s at once on average, and %s at "
                        "most.",
                        figure_number(tasks), tasks == 1 ? "" : "s",
                        figure_millis(number_at(workload, "spanMillis")),
                        figure_millis(number_at(workload, "totalDurationMillis") / tasks),
                        figure_number(number_at(workload, "offeredLoad")),
                        figure_number(number_at(workload, "peakConcurrency"))));
    if (member_at(workload, "source")) {
        page_paragraph(page, STYLE_NONE, describe_source(member_at(workload, "source")));
    }
    write_endpoints(page, workload);
}

static void write_closing(Page *page, json_t *reply) {
    section_deploy(page, member_at(reply, "deploy"));
    write_workload(page, member_at(reply, "workload"));
    section_assumptions(page, reply);
}

// With UNSTABLE_ANSWER, the size to deploy is already that of the worst seed.
static Verdict judge_size(json_t *reply) {
    if (member_at(reply, "threadsToDeploy")) {
        return VERDICT_NONE;
    }
    return member_at(reply, "threads") ? VERDICT_UNSURE : VERDICT_FAIL;
}

static void write_size(Page *page, json_t *reply) {
    json_t *runs[] = {member_at(reply, "oneFewer"), member_at(reply, "run")};
    section_warnings(page, "Warnings", reply);
    Table table = {0};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        if (runs[i]) {
            table_add_row(&table);
            table_set_figure(&table, "Threads",
                             figure_number(number_at(runs[i], "pool.corePoolSize")));
            section_set_objective(&table, json_pack("{sb}", "meetsObjective", i > 0));
            add_figures(&table, runs[i]);
        }
    }
    table_write(page, "Runs", &table);
    if (*string_at(reply, "advice")) {
        page_heading(page, "Advice");
        page_paragraph(page, STYLE_NONE, string_at(reply, "advice"));
    }
    write_closing(page, reply);
}

// One row: the sizes, the figures of the run with `threads`, and every warning.
static json_t *size_rows(json_t *reply) {
    static const char *const SIZES[] = {"threadsToDeploy", "threads", "threadsIfSlower"};
    json_t *row = json_object();
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        json_object_set(row, SIZES[i], json_object_get(reply, SIZES[i]));
    }
    json_object_update(row, member_at(reply, "run"));
    json_object_set(row, "warnings", json_object_get(reply, "warnings"));
    return json_pack("[O]", row);
}

// Those that differ between runs, but for the sizes, which have a column.
static const char *varied_settings(json_t *runs, json_t *run) {
    static const char *const PATHS[] = {
        "pool.model",           "pool.queueCapacity",          "pool.rejectionPolicy",
        "pool.keepAliveMillis", "pool.allowCoreThreadTimeOut", "loadFactor",
        "durationFactor",
    };
    json_t *settings = json_object();
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) {
        json_t *own = member_at(run, PATHS[i]);
        size_t other = 0;
        while (other < json_array_size(runs) &&
               json_equal(own, member_at(json_array_get(runs, other), PATHS[i]))) {
            other++;
        }
        if (other < json_array_size(runs)) {
            const char *dot = strchr(PATHS[i], '.');
            json_object_set(settings, dot ? dot + 1 : PATHS[i], own);
        }
    }
    return figure_settings(settings);
}

// A full pool's log always passes against that pool, since it leaves the queueing out.
static Verdict judge_simulation(json_t *reply) {
    bool is_doubtful = has_warning(reply, "TRACE_SATURATED");
    size_t i;
    json_t *run;
    json_array_foreach (member_at(reply, "runs"), i, run) {
        is_doubtful |= has_warning(run, "UNSTABLE_ANSWER");
    }
    Verdict verdict = verdict_of_runs(reply);
    return is_doubtful && verdict != VERDICT_FAIL ? VERDICT_UNSURE : verdict;
}

static void write_simulation(Page *page, json_t *reply) {
    json_t *runs = member_at(reply, "runs");
    bool is_sweep = json_array_size(runs) > 1;
    section_warnings(page, "Warnings", reply);
    if (!is_sweep) {
        section_misses(page, "Missed", json_array_get(runs, 0));
    }
    Table table = {0};
    size_t i;
    json_t *run;
    json_array_foreach (runs, i, run) {
        double core = number_at(run, "pool.corePoolSize");
        double most = number_at(run, "pool.maximumPoolSize");
        table_add_row(&table);
        table_set_figure(&table, "Run", is_sweep ? figure_number((double)i + 1) : NULL);
        table_set_figure(&table, "Threads",
                         core == most ? document_printf("%.0f", core)
                                      : document_printf("%.0f..%.0f", core, most));
        table_set_name(&table, "Settings", varied_settings(runs, run));
        section_set_objective(&table, run);
        add_figures(&table, run);
    }
    table_write(page, is_sweep ? "Runs" : "The run", &table);
    write_closing(page, reply);
}

const Report REPORT_SIZE = {&QUESTION_SIZE, judge_size, write_size, .csv_rows = size_rows};
const Report REPORT_SIMULATE = {&QUESTION_SIMULATE, judge_simulation, .write = write_simulation};
