// Reads JSON into the parser: lines of it, an array, or an export of spans. The first record that
// names a time and a duration shows the format.
#ifndef STEPPOOL_API_TRACE_JSON_READER_H
#define STEPPOOL_API_TRACE_JSON_READER_H

#include "api/trace/formats/spans.h"

typedef struct {
    RowParser *parser;
    JsonTokenizer tokenizer;
    SpanReader spans;

    // Until the format is found.
    size_t top_records;
    size_t inner_records;
    HeaderMatch best_match;
    Problem best_error;                // why the likeliest record is no task
    char inner_path[COLUMN_NAME_SIZE]; // of an array whose records could be tasks
    char first_path[COLUMN_NAME_SIZE]; // of any array of records
} JsonReader;

// The reader starts zeroed. `record` is room to work in.
void json_reader_init(JsonReader *reader, RowParser *parser, Record *record);
bool json_reader_feed(JsonReader *reader, Slice piece, Problem *problem);
bool json_reader_finish(JsonReader *reader, Problem *problem);
void json_reader_free(JsonReader *reader);

#endif
