// Finds and changes a value in YAML text, by a path such as "tasks.a.steps[2]". Comments and layout
// stay as they are. yaml_read must have accepted the text.
#ifndef STEPPOOL_API_BASE_TREE_YAML_EDIT_H
#define STEPPOOL_API_BASE_TREE_YAML_EDIT_H

#include "api/base/buffer.h"
#include "api/base/document.h"

// The line, from 1, of the value at the path, or else of the nearest value that holds it; 0 if
// there is none.
int yaml_find_line(const char *text, size_t length, const char *path);

// Adds `text` to `out`, with what `root` has at the path put in. An alias can make the result
// differ from `root` elsewhere, so the caller must read it and compare.
void yaml_replace(Buffer *out, const Buffer *text, const char *path, json_t *root);

#endif
