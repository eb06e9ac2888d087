// The tokenizer for logs. Spaces separate the fields of a line, unless they are in quotes or
// brackets. It keeps no state, and copies no text.
#ifndef STEPPOOL_API_TRACE_TOKENIZERS_LOG_FIELDS_H
#define STEPPOOL_API_TRACE_TOKENIZERS_LOG_FIELDS_H

#include "api/trace/tokenizers/row.h"

// The row borrows from the line. Its cells leave out the quotes or brackets around them.
void log_fields_split(Slice line, uint64_t number, Row *row);

#endif
