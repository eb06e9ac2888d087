// The tokenizer for JSON. It turns a stream of JSON values into records, whose fields have dotted
// paths as names. jansson would need each value whole, and an export of spans is one value of any
// size.
//
// A record is an object at the top or in an array. It is given when it closes, and then forgotten,
// so inner records come before the one around them. That one keeps only a field with the array's
// name. An object like {"key": K, "value": V} in an array is no record but the field ARRAY.K.
#ifndef STEPPOOL_API_TRACE_TOKENIZERS_JSON_RECORDS_H
#define STEPPOOL_API_TRACE_TOKENIZERS_JSON_RECORDS_H

#include "api/base/buffer.h"
#include "api/trace/tokenizers/row.h"

// Longer values and paths are cut, and fields past MAX_ROW_CELLS are dropped.
enum { MAX_JSON_DEPTH = 64, MAX_JSON_TOKEN_BYTES = 1024, MAX_JSON_PATH_BYTES = 512 };

typedef enum {
    SCAN_MORE,     // the piece is used up
    SCAN_RECORD,   // `record` is set, until the next call
    SCAN_BAD_LINE, // `error` is set, and reading may go on with the next line
    SCAN_BAD,      // `error` is set
    SCAN_NO_MEMORY,
} ScanStatus;

typedef enum {
    EXPECT_VALUE,
    EXPECT_VALUE_OR_CLOSE,
    EXPECT_KEY,
    EXPECT_KEY_OR_CLOSE,
    EXPECT_COLON,
    EXPECT_COMMA_OR_CLOSE,
    IN_STRING,
    IN_ESCAPE,
    IN_CODE_POINT,
    IN_WORD,
    IN_BAD_LINE,
} ScanState;

// An open object or array.
typedef struct {
    bool is_array;
    bool is_record;
    bool has_records;
    size_t records;     // this and those around it
    size_t path_length; // of its own path
    size_t name_start;  // where in the path the names of the innermost record begin
    size_t first_field;
    size_t text_length;
    uint64_t line;
} JsonLevel;

// Its name, and then its value, lie in the tokenizer's text.
typedef struct {
    uint32_t offset;
    uint16_t name_length;
    uint16_t value_length;
} JsonField;

// Ready when zeroed but for `line`, `record` and the allocator of `text`, which the owner clears.
typedef struct {
    uint64_t line; // from 1
    Record *record;
    size_t record_depth; // how many records are around it
    Slice record_path;
    const char *error;
    uint64_t error_line;

    ScanState state;
    bool after_cr;
    bool is_key;
    bool has_one_a_line; // the first value took one line, so every value must
    bool has_ended_one;
    uint32_t code_point;
    unsigned hex_digits;
    uint32_t high_surrogate;
    Buffer text;
    size_t depth;
    JsonLevel levels[MAX_JSON_DEPTH + 1]; // the first stands for the top
    size_t field_count;
    JsonField fields[MAX_ROW_CELLS];
    size_t path_length;
    char path[MAX_JSON_PATH_BYTES];
    size_t token_length;
    char token[MAX_JSON_TOKEN_BYTES];
} JsonTokenizer;

// Takes bytes off the piece, which may be cut anywhere, until there is something to report.
ScanStatus json_records_next(JsonTokenizer *tokenizer, Slice *piece);

// After the last piece: SCAN_MORE if no value is left open.
ScanStatus json_records_finish(JsonTokenizer *tokenizer);

// A field that the records around the current one have had so far. Empty if there is none.
Slice json_records_outer(const JsonTokenizer *tokenizer, Slice name);

// The name of such a field, up to `field_count`.
Slice json_records_outer_name(const JsonTokenizer *tokenizer, size_t index);

#endif
