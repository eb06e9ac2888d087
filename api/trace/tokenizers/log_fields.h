// The tokenizer for logs. Spaces separate the fields of a line, unless they are in quotes or
// brackets. It keeps no state, and copies no text: rows borrow from their line.
#ifndef STEPPOOL_API_TRACE_TOKENIZERS_LOG_FIELDS_H
#define STEPPOOL_API_TRACE_TOKENIZERS_LOG_FIELDS_H

#include "api/trace/tokenizers/row.h"

// Cells leave out the quotes or brackets around them. Single quotes around a whole line, which a
// pattern in a properties file leaves, are ignored.
void log_fields_split(Slice line, uint64_t number, Row *row);

// The same if `separator` is a space. Any other one separates fields wherever it stands.
void log_fields_split_at(Slice line, uint64_t number, char separator, Row *row);

// Keeps the fields like key:value or key=value, and a time before them under the name "date".
// Returns how many have no space after the mark, which prose would have.
size_t log_fields_split_pairs(Slice line, uint64_t number, char separator, Record *record);

// Whether the field was opened by this quote or bracket.
static inline bool log_fields_is_in(const Row *row, size_t index, char opener) {
    Slice cell = row_cell(row, index);
    return cell.length > 0 && cell.text > row->text && cell.text[-1] == opener;
}

// The next two widen a field over those that belong to it. No field changes its position.

// Joins a date to its time and its zone. A `format`, if not NULL, has a space for each that joins.
void log_fields_join_time(Row *row, size_t index, const char *format);

// Leaves the number of rt=0.012, urt="0.012" or (12 ms), with its unit if `keeps_unit`. Returns
// whether the next field is that unit.
bool log_fields_unwrap_duration(Row *row, size_t index, bool keeps_unit);

// The value of such a field, or else the whole field.
Slice log_fields_unwrapped(Slice cell);

// Whether the field is a unit, as the last of "(12 ms)" is.
bool log_fields_is_unit(Slice cell);

#endif
