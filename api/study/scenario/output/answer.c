// What every answer has around its own members, and the answer as a table.
#include "api/base/json_writer.h"
#include "api/base/tree/output.h"
#include "api/base/tree/path.h"
#include "api/study/deploy.h"
#include "api/study/scenario/output/report.h"
#include "api/study/scenario/output/text.h"
#include "api/study/scenario/output/warnings.h"

static bool has_station(const Scenario *scenario, StationKind kind) {
    for (int i = 0; i < scenario->station_count; i++) {
        if (scenario->stations[i].kind == kind) {
            return true;
        }
    }
    return false;
}

static bool scales_a_list(const ScenarioStudy *study) {
    for (size_t i = 0; i < study->shown.count; i++) {
        const Scenario *scenario = &study->shown.items[i]->scenario;
        for (int j = 0; j < scenario->source_count; j++) {
            if (scenario->sources[j].kind == SOURCE_LISTED && scenario->load_factor != 1) {
                return true;
            }
        }
    }
    return false;
}

static void write_assumptions(Buffer *out, const ScenarioStudy *study) {
    const Scenario *scenario = &study->variants.items[0]->scenario;
    const struct {
        bool applies;
        const char *text;
    } assumptions[] = {
        {true, "A time-out cancels nothing: the task stays queued, and runs for no one."},
        {has_station(scenario, STATION_RESOURCE),
         "A step takes as long however many permits are in use. A real database slows down under "
         "more connections, so check that it can bear them."},
        {has_station(scenario, STATION_RESOURCE),
         "Permits go to waiters in order. HikariCP is not quite so fair, and loses more requests "
         "when its time-out is near the usual wait."},
        {has_station(scenario, STATION_CPU), "Only compute steps use the cores. Count the server's "
                                             "own work in them: about 1 ms a request for Tomcat."},
        {!has_station(scenario, STATION_CPU), "There are cores enough: no CPU is modelled."},
        {true, "Starting a thread takes no time, and there are no pauses for garbage collection."},
        {scales_a_list(study),
         "loadFactor repeats or leaves out listed arrivals, so their bursts grow in proportion."},
        {scenario->replications == 1,
         "One replication cannot show how much of a figure is chance."},
    };
    json_begin_array(out, "assumptions");
    for (size_t i = 0; i < COUNT_OF(assumptions); i++) {
        if (assumptions[i].applies) {
            json_write_string(out, NULL, assumptions[i].text);
        }
    }
    json_end_array(out);
}

static void write_json(const ScenarioStudy *study, Buffer *out) {
    json_begin_object(out, NULL);
    study->ops->write(study, out);
    write_assumptions(out, study);
    Warnings warnings = warnings_empty(out->allocator);
    warnings_add_all(&warnings, &study->warnings);
    if (study->main_variant) {
        scenario_warn_of_run(&warnings, &study->main_variant->run);
    }
    warnings_write_json(&warnings, out);
    warnings_free(&warnings);
    json_end_object(out);
}

// A row is a run's JSON, flattened. A table has no other place for warnings, so each row has all.
static void write_csv(const ScenarioStudy *study, Buffer *out) {
    Buffer rows = {.allocator = out->allocator};
    json_begin_array(&rows, NULL);
    for (size_t i = 0; i < study->shown.count; i++) {
        report_write_row(&rows, study->shown.items[i], &study->warnings);
    }
    json_end_array(&rows);
    Document document = {.allocator = out->allocator};
    Problem problem;
    if (!rows.failed && document_parse(&document, rows.bytes, rows.length, &problem)) {
        tree_write_csv(out, &document, document.root);
    } else {
        out->failed = true;
    }
    document_free(&document);
    buffer_free(&rows);
}

void scenario_study_write(const Question *question, Buffer *out) {
    (question->format == ANSWER_CSV ? write_csv : write_json)((const ScenarioStudy *)question, out);
}

static bool is_changed(const Variant *variant, int station) {
    StationPath own = text_station(&variant->scenario, station);
    const char *path;
    json_t *value;
    json_object_foreach (variant->settings, path, value) {
        if (path_is_within(path, own.text)) {
            return true;
        }
    }
    return false;
}

void report_write_deploy(Buffer *out, const Variant *variant) {
    DeployedPool pools[MAX_STATIONS_OF_A_KIND];
    DeployedConnectionPool resources[MAX_STATIONS_OF_A_KIND];
    Deployment deployment = {.pools = pools, .connection_pools = resources};
    for (int i = 0; variant && i < variant->scenario.station_count; i++) {
        const Station *station = &variant->scenario.stations[i];
        if (station->kind == STATION_POOL && is_changed(variant, i)) {
            pools[deployment.pool_count++] =
                (DeployedPool){station->name, station->config, .queue_order = station->queue_order,
                               .max_queue_micros = station->max_wait_micros};
        } else if (station->kind == STATION_RESOURCE && is_changed(variant, i)) {
            resources[deployment.connection_pool_count++] = (DeployedConnectionPool){
                station->name, llround(station->capacity), station->max_wait_micros};
        }
    }
    deploy_write(out, &deployment);
}
