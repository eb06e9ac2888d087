// Paths such as "tasks.order.steps[1].times", which name a value in a tree. An index may also be
// written as ".1".
#ifndef STEPPOOL_API_BASE_TREE_PATH_H
#define STEPPOOL_API_BASE_TREE_PATH_H

#include "api/base/document.h"

enum { PATH_SIZE = 512 };

// The value at the path, or NULL.
json_t *path_get(json_t *root, const char *path);

// A tree that has the value at the path, and shares all else with `root`, which stays as it is. The
// last key may be new, and so may an object named `optional_key`. Call it within document_build.
// Returns NULL with the problem set.
json_t *path_set(json_t *root, const char *path, json_t *value, const char *optional_key,
                 Problem *problem);

// Whether `path` is `outer`, or names something inside it.
bool path_is_within(const char *path, const char *outer);

#endif
