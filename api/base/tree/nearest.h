// Finds the known name that a mistyped one most likely means.
#ifndef STEPPOOL_API_BASE_TREE_NEAREST_H
#define STEPPOOL_API_BASE_TREE_NEAREST_H

#include <jansson.h>

#include "api/base/problem.h"

// Ready when zeroed but for `typed`. It borrows the names.
typedef struct {
    const char *typed;
    const char *name; // the best so far, or NULL if none is near
    size_t distance;
} Nearest;

void nearest_consider(Nearest *nearest, const char *name);

// These add "Did you mean ...?" to the problem if a name is near, and return false.
bool nearest_suggest(const Nearest *nearest, Problem *problem);
bool nearest_suggest_key(json_t *object, const char *typed, Problem *problem);

#endif
