// Writes a tree as JSON or as CSV.
#ifndef STEPPOOL_API_BASE_TREE_OUTPUT_H
#define STEPPOOL_API_BASE_TREE_OUTPUT_H

#include "api/base/document.h"

// As the functions of json_writer.h.
void tree_write_json(Buffer *out, const char *key, json_t *value);

// Writes a row for each object in the array `rows`, under a header. A nested member gets a column
// such as "responseMillis.p99". A list becomes one cell of words, where an object stands for its
// `code` or its `limit`. Text that a spreadsheet would take for a formula gets a leading quote.
// The columns of each row's first member come first.
// `rows` must live in `document`, which is used for scratch memory.
void tree_write_csv(Buffer *out, Document *document, json_t *rows);

#endif
