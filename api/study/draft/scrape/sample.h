// One line of Prometheus's text format: name{label="value",...} number.
#ifndef STEPPOOL_API_STUDY_DRAFT_SCRAPE_SAMPLE_H
#define STEPPOOL_API_STUDY_DRAFT_SCRAPE_SAMPLE_H

#include "api/trace/values/slice.h"

// It borrows the line.
typedef struct {
    Slice name;
    Slice labels; // between the braces
    double value; // may be infinite, or NAN
} Sample;

// The line has no blanks around it. What follows the number, a time or an exemplar, is left out.
bool sample_parse(Slice line, Sample *sample);

// The value as it is written, with its escapes; empty if the sample lacks the label.
Slice sample_label(const Sample *sample, const char *name);

bool sample_parse_number(Slice text, double *number);

#endif
