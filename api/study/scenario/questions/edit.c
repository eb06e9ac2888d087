// Checks a scenario, and writes the settings of `set` into its text. It runs nothing.
#include "api/base/json_writer.h"
#include "api/base/tree/output.h"
#include "api/base/tree/yaml.h"
#include "api/base/tree/yaml_edit.h"
#include "api/study/scenario/output/report.h"
#include "api/study/scenario/questions/questions.h"
#include "api/study/scenario/study.h"

// Each setting has the text read again.
enum { MAX_EDITED_BYTES = 1 << 20 };

typedef struct {
    ScenarioStudy study;
    Buffer text; // in the document
} EditStudy;

static bool write_settings(EditStudy *self) {
    ScenarioStudy *study = &self->study;
    const char *path;
    json_t *value;
    json_object_foreach (study->overrides, path, value) {
        Buffer edited = {.allocator = document_scratch()};
        yaml_replace(&edited, &self->text, path, study->root);
        self->text = edited;
    }
    Problem *problem = &study->problem;
    json_t *read =
        yaml_read(&study->document, self->text.bytes, self->text.length, "warnings", problem);
    if (self->text.failed || problem->code == PROBLEM_OUT_OF_CAPACITY) {
        return problem_out_of_memory(problem);
    }
    if (!json_equal(read, study->root)) {
        return problem_invalid_option(problem, "set",
                                      "cannot be written into this text without changing something "
                                      "else, as with a value that an alias shares. Edit the text.");
    }
    return true;
}

static bool start(ScenarioStudy *study) {
    EditStudy *self = (EditStudy *)study;
    self->text = study->text;
    if (study->text.length > MAX_EDITED_BYTES) {
        return problem_set(&study->problem, PROBLEM_TOO_LARGE, NULL,
                           "A scenario to edit may have up to 1 MiB.");
    }
    if (memchr(study->text.bytes, '\0', study->text.length)) {
        return problem_set(&study->problem, PROBLEM_MALFORMED, NULL,
                           "A scenario to edit must be in UTF-8, and this one is in UTF-16.");
    }
    return scenario_study_add(study, json_object(), VARIANT_REQUIRED) && write_settings(self);
}

static void write_answer(const Question *question, Buffer *out) {
    const EditStudy *self = (const EditStudy *)question;
    Buffer text = {.allocator = out->allocator};
    buffer_add_bytes(&text, self->text.bytes, self->text.length);
    json_begin_object(out, NULL);
    report_write_text(out, "yaml", &text);
    tree_write_json(out, "scenario", self->study.root);
    warnings_write_json(&self->study.warnings, out);
    json_end_object(out);
}

static void init(Question *question) {
    static const ScenarioOps OPS = {.start = start};
    scenario_study_init(question, &OPS);
}

const QuestionType QUESTION_EDIT = {
    .size = sizeof(EditStudy),
    .init = init,
    .read_end = scenario_study_read,
    .write_answer = write_answer,
    .destroy = scenario_study_destroy,
};
