// Reads a reply's members, and words its figures. The strings live in the document, so call these
// within document_build.
#ifndef STEPPOOL_SERVER_CLI_REPORT_FIGURES_H
#define STEPPOOL_SERVER_CLI_REPORT_FIGURES_H

#include <math.h>

#include "server/cli/report/page.h"

// These take a path, as path_get does, and a NULL tree.
json_t *member_at(json_t *tree, const char *path);     // NULL for a null too
double number_at(json_t *tree, const char *path);      // NAN if there is none
const char *string_at(json_t *tree, const char *path); // "" if there is none

bool has_warning(json_t *tree, const char *code);

// These give "-" for NAN.
const char *figure_number(double value);
const char *figure_percent(double fraction);
const char *figure_millis(double millis);

// A value in the unit that the name of this limit of an objective implies. It keeps more digits if
// it would look the same as `other`.
const char *figure_of_limit(const char *limit, double value, double other);

// A bar that is filled to this share, with the percentage.
const char *figure_bar(const Page *page, double fraction);

// One character of a chart, as high as this share. NAN is a gap.
const char *figure_level(const Page *page, double fraction);

// PATH=VALUE, as --set takes it.
const char *figure_setting(const char *path, json_t *value);

// All of an object's settings, with spaces between them.
const char *figure_settings(json_t *settings);

#endif
