// Reads YAML, and so JSON too, into the same tree that document_parse makes. Scalars follow the
// core schema of YAML 1.2, so `no` is text, but `010` is refused. Aliases and `<<` work.
#ifndef STEPPOOL_API_BASE_TREE_YAML_H
#define STEPPOOL_API_BASE_TREE_YAML_H

#include "api/base/document.h"

enum { MAX_YAML_DEPTH = 64, MAX_YAML_ALIASED_VALUES = 1000000 };

// The value lives in the document, which keeps its own root. Text with no value gives a JSON null.
// A key or an item with no value is refused, but for `optional_key` at the top, which may be NULL.
// Returns NULL with the problem set.
json_t *yaml_read(Document *document, const char *text, size_t length, const char *optional_key,
                  Problem *problem);

#endif
