// The reports of the four questions about a scenario.
#include "api/study/scenario/questions/questions.h"
#include "server/cli/report/figures.h"
#include "server/cli/report/reports.h"
#include "server/cli/report/scenario_run.h"
#include "server/cli/report/sections.h"

enum { MOST_REMEDIES = 5 };

static const char MISSED[] = "Missed, in the worst replication";

static bool meets(json_t *tree) {
    return json_is_true(member_at(tree, "meetsObjective"));
}

// For a search whose result is the member `found`.
static Verdict judge_search(json_t *reply, const char *found) {
    if (!member_at(reply, found)) {
        return VERDICT_FAIL;
    }
    return has_warning(reply, "UNSTABLE_ANSWER") || has_warning(reply, "FAILURE_HIDDEN")
               ? VERDICT_UNSURE
               : VERDICT_NONE;
}

static Verdict judge_runs(json_t *reply) {
    Verdict verdict = verdict_of_runs(reply);
    size_t i;
    json_t *run;
    json_array_foreach (member_at(reply, "runs"), i, run) {
        if (verdict == VERDICT_PASS && has_warning(run, "FAILURE_HIDDEN")) {
            return VERDICT_UNSURE;
        }
    }
    return verdict;
}

static void add_outcome(Table *table, json_t *run) {
    section_set_objective(table, run);
    scenario_run_add_figures(table, run);
}

// A row can miss with figures that look good enough, which needs saying.
static void write_outcomes(Page *page, const char *heading, const Table *table) {
    table_write(page, heading, table);
    for (size_t i = 0; i < table->rows.count; i++) {
        for (size_t column = 0; column < table->column_count; column++) {
            if (table->rows.items[i].styles[column] == STYLE_BAD &&
                table->rows.items[i].cells[column]) {
                page_paragraph(
                    page, STYLE_FAINT,
                    "Figures are over all replications; the objective must hold in each one.");
                return;
            }
        }
    }
}

// Takes a NULL run.
static void add_labelled_run(Table *table, const char *title, const char *label, json_t *run) {
    if (run) {
        table_add_row(table);
        table_set_words(table, title, label);
        add_outcome(table, run);
    }
}

static void write_one_run(Page *page, json_t *run) {
    section_misses(page, MISSED, run);
    scenario_run_write_sources(page, run);
    scenario_run_write_timeline(page, run);
    scenario_run_write_stations(page, "Pools, resources and CPUs", run);
    scenario_run_write_breakdown(page, run);
}

static void write_runs(Page *page, json_t *runs) {
    Table table = {0};
    size_t i;
    json_t *run;
    json_array_foreach (runs, i, run) {
        table_add_row(&table);
        table_set_figure(&table, "Run", figure_number((double)i + 1));
        table_set_name(&table, "Settings", figure_settings(member_at(run, "settings")));
        add_outcome(&table, run);
    }
    write_outcomes(page, "Runs", &table);
}

static void write_run(Page *page, json_t *reply) {
    json_t *runs = member_at(reply, "runs");
    json_t *first = json_array_get(runs, 0);
    Verdict verdict = verdict_of_runs(reply);
    section_warnings(page, "Warnings", reply);
    if (json_array_size(runs) > 1) {
        write_runs(page, runs);
    } else {
        write_one_run(page, first);
    }
    if (verdict == VERDICT_NONE) {
        section_next(page, "With no objective, nothing was checked. To give one", "run",
                     json_pack("{sf}", "objective.p99ResponseMillis", 500.0));
    } else if (verdict == VERDICT_FAIL && json_array_size(runs) == 1) {
        section_next(page, "To find what would fix it", "remedies", member_at(first, "settings"));
    }
    section_assumptions(page, reply);
}

static Verdict judge_capacity(json_t *reply) {
    return judge_search(reply, "loadFactor");
}

static void write_capacity(Page *page, json_t *reply) {
    json_t *runs[] = {member_at(reply, "run"), member_at(reply, "beyond")};
    section_warnings(page, "Warnings", reply);
    Table table = {0};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const char *factor = document_printf("%.15g", number_at(runs[i], "settings.loadFactor"));
        add_labelled_run(&table, "loadFactor", factor, runs[i]);
    }
    write_outcomes(page, runs[0] && runs[1] ? "At capacity, and just above" : "The last load tried",
                   &table);
    section_misses(page, runs[0] ? "Missed just above, in the worst replication" : MISSED, runs[1]);
    scenario_run_write_stations(page, "Pools, resources and CPUs, at that capacity", runs[0]);
    section_assumptions(page, reply);
}

// As with a size, settings that leave no headroom are not ones to deploy.
static Verdict judge_tune(json_t *reply) {
    Verdict verdict = judge_search(reply, "settings");
    return verdict == VERDICT_FAIL || member_at(reply, "settingsIfSlower") ? verdict
                                                                           : VERDICT_UNSURE;
}

static const char *setting_in(json_t *reply, const char *member, const char *path) {
    json_t *value = json_object_get(member_at(reply, member), path);
    return value ? figure_number(json_number_value(value)) : NULL;
}

static void add_tuned(Table *table, json_t *reply, const char *path, const char *range) {
    table_add_row(table);
    table_set_name(table, "Setting", path);
    table_set_figure(table, "Searched", range);
    table_set_figure(table, "Least", setting_in(reply, "settings", path));
    table_set(table, "Least if 25% slower", CELL_FIGURE, STYLE_STRONG,
              setting_in(reply, "settingsIfSlower", path));
}

// A pool's other size may have had to move with the one that was searched.
static void write_tuned(Page *page, json_t *reply) {
    Table table = {0};
    json_t *others = json_object();
    json_object_update(others, member_at(reply, "settings"));
    json_object_update(others, member_at(reply, "settingsIfSlower"));
    size_t i;
    json_t *item;
    json_array_foreach (member_at(reply, "tune"), i, item) {
        add_tuned(&table, reply, string_at(item, "path"),
                  document_printf("%.0f..%.0f", number_at(item, "min"), number_at(item, "max")));
        json_object_del(others, string_at(item, "path"));
    }
    const char *path;
    json_object_foreach (others, path, item) {
        add_tuned(&table, reply, path, "to match");
    }
    table_write(page, "Settings", &table);
    if (!member_at(reply, "settingsIfSlower")) {
        page_paragraph(page, STYLE_NONE, "To search other ranges, give --tune PATH=MIN..MAX.");
    }
}

static void write_tune(Page *page, json_t *reply) {
    json_t *least = member_at(reply, "settings");
    json_t *slower = member_at(reply, "settingsIfSlower");
    section_warnings(page, "Warnings", reply);
    write_tuned(page, reply);
    Table table = {0};
    add_labelled_run(&table, "With", least ? "the least" : "the highest values",
                     member_at(reply, "run"));
    add_labelled_run(&table, "With", "the least if 25% slower", member_at(reply, "runIfSlower"));
    write_outcomes(page, "Runs", &table);
    if (!least) {
        section_misses(page, MISSED, member_at(reply, "run"));
        section_next(page, "To try other kinds of change", "remedies", NULL);
    } else if (!has_warning(reply, "UNSTABLE_ANSWER")) {
        section_deploy(page, member_at(reply, "deploy"));
        section_next(page, "To see the whole run", "run", slower ? slower : least);
    }
    section_assumptions(page, reply);
}

static bool is_cure(json_t *remedy) {
    return meets(remedy) && !json_is_false(member_at(remedy, "holdsOnOtherSeeds"));
}

// NULL if there is none.
static json_t *best_cure(json_t *reply) {
    size_t i;
    json_t *remedy;
    json_array_foreach (member_at(reply, "remedies"), i, remedy) {
        if (is_cure(remedy)) {
            return remedy;
        }
    }
    return NULL;
}

static Verdict judge_remedies(json_t *reply) {
    json_t *run = best_cure(reply) ? member_at(best_cure(reply), "run") : member_at(reply, "run");
    if (!meets(run)) {
        return VERDICT_FAIL;
    }
    return has_warning(run, "FAILURE_HIDDEN") ? VERDICT_UNSURE : VERDICT_NONE;
}

// What speaks against a remedy that meets the objective, or NULL.
static const char *doubt_about(json_t *remedy) {
    if (!meets(remedy)) {
        return NULL;
    }
    if (has_warning(member_at(remedy, "run"), "CAN_DEADLOCK")) {
        return "met, but can deadlock";
    }
    return is_cure(remedy) ? NULL : "met by luck";
}

static void write_helpful(Page *page, json_t *reply) {
    json_t *remedies = member_at(reply, "remedies");
    size_t count = json_array_size(remedies);
    size_t shown = page->is_verbose || count <= MOST_REMEDIES + 1 ? count : MOST_REMEDIES;
    Table table = {0};
    for (size_t i = 0; i < shown; i++) {
        json_t *remedy = json_array_get(remedies, i);
        table_add_row(&table);
        table_set_name(&table, "Change", figure_settings(member_at(remedy, "settings")));
        section_set_objective(&table, member_at(remedy, "run"));
        if (doubt_about(remedy)) {
            table_set(&table, "Objective", CELL_WORDS, STYLE_WARNING, doubt_about(remedy));
        }
        scenario_run_add_figures(&table, member_at(remedy, "run"));
    }
    table_add_row(&table);
    table_set_name(&table, "Change", "(none)");
    add_outcome(&table, member_at(reply, "run"));
    write_outcomes(page, count > 0 ? "What helps, best first" : "As it stands", &table);
    if (shown < count) {
        page_paragraph(page, STYLE_FAINT,
                       document_printf("--verbose shows %zu more.", count - shown));
    }
}

static void write_unhelpful(Page *page, json_t *tried) {
    if (json_array_size(tried) == 0) {
        return;
    }
    page_begin_details(page, "What does not help");
    size_t i;
    json_t *item;
    json_array_foreach (tried, i, item) {
        if (i == MOST_REMEDIES && !page->is_verbose) {
            page_item(page, STYLE_FAINT, NULL,
                      document_printf("And %zu more; --verbose shows all, with the reasons.",
                                      json_array_size(tried) - i));
            break;
        }
        const char *description = string_at(item, "description");
        page_item(page, STYLE_NONE, NULL,
                  page->is_verbose
                      ? document_printf("%s %s", description, string_at(item, "reason"))
                      : description);
    }
    page_end_details(page);
}

static void write_remedies(Page *page, json_t *reply) {
    json_t *cure = best_cure(reply);
    section_warnings(page, "Warnings, with the best change", member_at(cure, "run"));
    write_helpful(page, reply);
    if (cure) {
        section_deploy(page, member_at(cure, "deploy"));
        section_next(page, "To see the whole run", "run", member_at(cure, "settings"));
    }
    write_unhelpful(page, member_at(reply, "tried"));
    section_warnings(page, "Warnings, as it stands", reply);
    section_assumptions(page, reply);
}

const Report REPORT_RUN = {&QUESTION_RUN, judge_runs, write_run, .series = TIMELINE_BUCKETS};
const Report REPORT_CAPACITY = {&QUESTION_CAPACITY, judge_capacity, .write = write_capacity};
const Report REPORT_TUNE = {&QUESTION_TUNE, judge_tune, .write = write_tune};
const Report REPORT_REMEDIES = {&QUESTION_REMEDIES, judge_remedies, .write = write_remedies};
