// What the command line makes of each question's JSON reply. Reports work from the reply alone, so
// they cannot disagree with it.
#ifndef STEPPOOL_SERVER_CLI_REPORT_REPORTS_H
#define STEPPOOL_SERVER_CLI_REPORT_REPORTS_H

#include "api/study/question.h"
#include "server/cli/report/page.h"

// The functions are called within document_build.
typedef struct {
    const QuestionType *type;
    Verdict (*judge)(json_t *reply);
    void (*write)(Page *page, json_t *reply); // all that follows the verdict
    json_t *(*csv_rows)(json_t *reply);       // for a type that has no CSV of its own
    const char *series; // the buckets of a timeline that `write` draws, or NULL
} Report;

extern const Report REPORT_RUN;
extern const Report REPORT_CAPACITY;
extern const Report REPORT_TUNE;
extern const Report REPORT_REMEDIES;
extern const Report REPORT_SIZE;
extern const Report REPORT_SIMULATE;

#endif
