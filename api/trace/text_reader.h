// Reads tables and logs into the parser, line by line. The first lines go to the detector, and the
// rest to the tokenizer of the format that it finds.
#ifndef STEPPOOL_API_TRACE_TEXT_READER_H
#define STEPPOOL_API_TRACE_TEXT_READER_H

#include "api/trace/formats/detector.h"
#include "api/trace/json_reader.h"
#include "api/trace/tokenizers/lines.h"

typedef struct {
    RowParser *parser;
    JsonReader *json; // takes over if JSON lines follow a preamble
    bool is_json;
    Lines lines;
    FormatDetector detector;
    CellTokenizer cells;
    Record *record;
} TextReader;

// The reader starts zeroed, and must not move. `record` is room to work in.
void text_reader_init(TextReader *reader, RowParser *parser, JsonReader *json, Record *record);
bool text_reader_feed(TextReader *reader, Slice piece, Problem *problem);
bool text_reader_finish(TextReader *reader, Problem *problem);
void text_reader_free(TextReader *reader);

#endif
