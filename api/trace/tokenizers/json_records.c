#include "api/trace/tokenizers/json_records.h"

static JsonLevel *innermost(JsonTokenizer *tokenizer) {
    return &tokenizer->levels[tokenizer->depth];
}

static Slice name_of(const JsonTokenizer *tokenizer, size_t index) {
    JsonField field = tokenizer->fields[index];
    return (Slice){tokenizer->text.bytes + field.offset, field.name_length};
}

static Slice value_of(const JsonTokenizer *tokenizer, size_t index) {
    JsonField field = tokenizer->fields[index];
    return (Slice){tokenizer->text.bytes + field.offset + field.name_length, field.value_length};
}

static inline void add_to_token(JsonTokenizer *tokenizer, const char *bytes, size_t length) {
    size_t room = MAX_JSON_TOKEN_BYTES - tokenizer->token_length;
    length = length < room ? length : room;
    memcpy(tokenizer->token + tokenizer->token_length, bytes, length);
    tokenizer->token_length += length;
}

// Makes the path that of the innermost level's member `key`.
static inline void set_key(JsonTokenizer *tokenizer, Slice key) {
    size_t used = innermost(tokenizer)->path_length;
    if (used > 0 && used < MAX_JSON_PATH_BYTES) {
        tokenizer->path[used++] = '.';
    }
    size_t room = MAX_JSON_PATH_BYTES - used;
    size_t length = key.length < room ? key.length : room;
    memcpy(tokenizer->path + used, key.text, length);
    tokenizer->path_length = used + length;
}

static inline Slice current_name(JsonTokenizer *tokenizer) {
    size_t start = innermost(tokenizer)->name_start;
    start = start < tokenizer->path_length ? start : tokenizer->path_length;
    return (Slice){tokenizer->path + start, tokenizer->path_length - start};
}

static inline void add_field(JsonTokenizer *tokenizer, Slice value) {
    if (innermost(tokenizer)->records == 0 || tokenizer->field_count == MAX_ROW_CELLS) {
        return;
    }
    Slice name = current_name(tokenizer);
    char *room = buffer_room(&tokenizer->text, name.length + value.length);
    if (!room) {
        return;
    }
    tokenizer->fields[tokenizer->field_count++] = (JsonField){
        (uint32_t)tokenizer->text.length, (uint16_t)name.length, (uint16_t)value.length};
    memcpy(room, name.text, name.length);
    memcpy(room + name.length, value.text, value.length);
    tokenizer->text.length += name.length + value.length;
}

// A bad line can be skipped if the value at the top is an object that began on it.
static ScanStatus fail(JsonTokenizer *tokenizer, const char *error) {
    const JsonLevel *outermost = &tokenizer->levels[1];
    bool is_one_line =
        tokenizer->depth == 0 || (!outermost->is_array && outermost->line == tokenizer->line);
    tokenizer->error = error;
    tokenizer->error_line = tokenizer->line;
    tokenizer->state = IN_BAD_LINE;
    tokenizer->depth = tokenizer->field_count = tokenizer->text.length = 0;
    return is_one_line ? SCAN_BAD_LINE : SCAN_BAD;
}

static ScanStatus open_level(JsonTokenizer *tokenizer, bool is_array) {
    if (tokenizer->depth == MAX_JSON_DEPTH) {
        return fail(tokenizer, "it is nested more than 64 deep");
    }
    JsonLevel *outer = innermost(tokenizer);
    bool is_element = outer->is_array || tokenizer->depth == 0;
    bool is_record = is_element && !is_array;
    if (is_element) {
        tokenizer->path_length = outer->path_length;
    }
    if (is_record && !outer->has_records) {
        outer->has_records = true;
        add_field(tokenizer, slice_of("[...]"));
    }
    size_t length = tokenizer->path_length;
    tokenizer->levels[++tokenizer->depth] =
        (JsonLevel){.is_array = is_array,
                    .is_record = is_record,
                    .records = outer->records + is_record,
                    .path_length = length,
                    .name_start = is_record ? length + (length > 0) : outer->name_start,
                    .first_field = tokenizer->field_count,
                    .text_length = tokenizer->text.length,
                    .line = tokenizer->line};
    tokenizer->state = is_array ? EXPECT_VALUE_OR_CLOSE : EXPECT_KEY_OR_CLOSE;
    return SCAN_MORE;
}

// Only attributes near a record's top are kept: a Jaeger trace has thousands further down.
static bool fold_attribute(JsonTokenizer *tokenizer, const JsonLevel *closed, size_t end) {
    enum { MOST_FIELDS = 3 }; // Jaeger's have a type too
    size_t key = end;
    size_t value = end;
    for (size_t i = closed->first_field; i < end && end - closed->first_field <= MOST_FIELDS; i++) {
        Slice name = name_of(tokenizer, i);
        key = slice_is(name, "key") ? i : key;
        value = slice_skip(&name, "value") ? i : value;
    }
    if (closed->records < 2 || key == end || value == end) {
        return false;
    }
    Slice array = current_name(tokenizer);
    size_t dot = slice_find(array, 0, '.');
    if (dot == array.length || slice_find(array, dot + 1, '.') == array.length) {
        tokenizer->token_length = 0;
        add_to_token(tokenizer, value_of(tokenizer, value).text, value_of(tokenizer, value).length);
        set_key(tokenizer, value_of(tokenizer, key));
        add_field(tokenizer, (Slice){tokenizer->token, tokenizer->token_length});
    }
    return true;
}

// The record's text is forgotten, but stays in place until more is read.
static ScanStatus close_record(JsonTokenizer *tokenizer, const JsonLevel *closed) {
    size_t end = tokenizer->field_count;
    tokenizer->field_count = closed->first_field;
    tokenizer->text.length = closed->text_length;
    tokenizer->path_length = closed->path_length;
    if (end == closed->first_field || fold_attribute(tokenizer, closed, end)) {
        return SCAN_MORE;
    }
    Record *record = tokenizer->record;
    row_begin(&record->names, tokenizer->text.bytes, closed->line);
    row_begin(&record->values, tokenizer->text.bytes, closed->line);
    for (size_t i = closed->first_field; i < end; i++) {
        JsonField field = tokenizer->fields[i];
        row_add_cell(&record->names, field.offset, field.name_length);
        row_add_cell(&record->values, field.offset + field.name_length, field.value_length);
    }
    tokenizer->record_depth = closed->records - 1;
    tokenizer->record_path = (Slice){tokenizer->path, closed->path_length};
    return SCAN_RECORD;
}

static ScanStatus close_level(JsonTokenizer *tokenizer, bool is_array) {
    const JsonLevel *closed = innermost(tokenizer);
    if (closed->is_array != is_array) {
        return fail(tokenizer, "its brackets do not match");
    }
    tokenizer->depth--;
    tokenizer->state = tokenizer->depth > 0 ? EXPECT_COMMA_OR_CLOSE : EXPECT_VALUE;
    if (tokenizer->depth == 0 && !tokenizer->has_ended_one) {
        tokenizer->has_ended_one = true;
        tokenizer->has_one_a_line = !is_array && closed->line == tokenizer->line;
    }
    return closed->is_record ? close_record(tokenizer, closed) : SCAN_MORE;
}

static inline void end_scalar(JsonTokenizer *tokenizer) {
    if (innermost(tokenizer)->is_array) {
        tokenizer->path_length = innermost(tokenizer)->path_length;
    }
    add_field(tokenizer, slice_trim((Slice){tokenizer->token, tokenizer->token_length}));
    tokenizer->state = EXPECT_COMMA_OR_CLOSE;
}

static inline bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static ScanStatus scan_string(JsonTokenizer *tokenizer, Slice *piece) {
    size_t length = 0;
    char c = '\0';
    while (length < piece->length && (c = piece->text[length]) != '"' && c != '\\' &&
           !is_line_end(c)) {
        length++;
    }
    add_to_token(tokenizer, piece->text, length);
    *piece = slice_after(*piece, length);
    if (piece->length == 0) {
        return SCAN_MORE;
    }
    if (is_line_end(c)) {
        return fail(tokenizer, "it ends within a string");
    }
    *piece = slice_after(*piece, 1);
    if (c == '\\') {
        tokenizer->state = IN_ESCAPE;
    } else if (tokenizer->is_key) {
        set_key(tokenizer, (Slice){tokenizer->token, tokenizer->token_length});
        tokenizer->state = EXPECT_COLON;
    } else {
        end_scalar(tokenizer);
    }
    return SCAN_MORE;
}

// An escape that JSON lacks, such as nginx's \x22, loses only its backslash.
static void scan_escape(JsonTokenizer *tokenizer, Slice *piece) {
    char c = piece->text[0];
    tokenizer->state = c == 'u' ? IN_CODE_POINT : IN_STRING;
    tokenizer->code_point = tokenizer->hex_digits = 0;
    if (!is_line_end(c)) {
        *piece = slice_after(*piece, 1);
        add_to_token(tokenizer, c != '\0' && strchr("bfnrt", c) ? " " : &c, c != 'u');
    }
}

static void add_code_point(JsonTokenizer *tokenizer, uint32_t point) {
    enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 0x3ff };
    static const unsigned char LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    if ((point & ~(uint32_t)SURROGATE_BITS) == HIGH_SURROGATE) {
        tokenizer->high_surrogate = point & SURROGATE_BITS;
        return;
    }
    if ((point & ~(uint32_t)SURROGATE_BITS) == LOW_SURROGATE) {
        point = 0x10000 + (tokenizer->high_surrogate << 10 | (point & SURROGATE_BITS));
    }
    size_t last = (size_t)(point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    char bytes[sizeof LEADS];
    for (size_t i = last; i > 0; i--, point >>= 6) {
        bytes[i] = (char)(0x80 | (point & 0x3f));
    }
    bytes[0] = (char)(LEADS[last] | point);
    add_to_token(tokenizer, bytes, last + 1);
}

static ScanStatus scan_code_point(JsonTokenizer *tokenizer, Slice *piece) {
    char c = ascii_to_lower(piece->text[0]);
    if (!ascii_is_hex_digit(c)) {
        return fail(tokenizer, "\\u lacks its four digits");
    }
    *piece = slice_after(*piece, 1);
    tokenizer->code_point =
        tokenizer->code_point << 4 | (uint32_t)(ascii_is_digit(c) ? c - '0' : c - 'a' + 10);
    if (++tokenizer->hex_digits == 4) {
        add_code_point(tokenizer, tokenizer->code_point);
        tokenizer->state = IN_STRING;
    }
    return SCAN_MORE;
}

static inline bool is_in_word(char c) {
    return ascii_is_digit(c) || ascii_is_letter(c) || c == '.' || c == '-' || c == '+';
}

// A number or a literal. It stays text, which is checked only if a task needs it.
static void scan_word(JsonTokenizer *tokenizer, Slice *piece) {
    size_t length = 0;
    while (length < piece->length && is_in_word(piece->text[length])) {
        length++;
    }
    add_to_token(tokenizer, piece->text, length);
    *piece = slice_after(*piece, length);
    if (piece->length > 0) {
        if (slice_is((Slice){tokenizer->token, tokenizer->token_length}, "null")) {
            tokenizer->token_length = 0;
        }
        end_scalar(tokenizer);
    }
}

static inline ScanStatus begin_token(JsonTokenizer *tokenizer, ScanState state, bool is_key) {
    tokenizer->state = state;
    tokenizer->is_key = is_key;
    tokenizer->token_length = 0;
    return SCAN_MORE;
}

// Between values at the top there may be a comma, or a byte-order mark where files were joined.
static ScanStatus begin_value(JsonTokenizer *tokenizer, char c) {
    if (c == '{' || c == '[') {
        return open_level(tokenizer, c == '[');
    }
    if (tokenizer->depth == 0) {
        bool is_filler = c != '\0' && strchr("," BYTE_ORDER_MARK, c);
        return is_filler ? SCAN_MORE : fail(tokenizer, "it has text outside any object");
    }
    if (c == '"') {
        return begin_token(tokenizer, IN_STRING, false);
    }
    if (!is_in_word(c)) {
        return fail(tokenizer, "a value is missing");
    }
    begin_token(tokenizer, IN_WORD, false);
    add_to_token(tokenizer, &c, 1);
    return SCAN_MORE;
}

static ScanStatus scan_mark(JsonTokenizer *tokenizer, char c) {
    ScanState state = tokenizer->state;
    if ((c == '}' || c == ']') && (state == EXPECT_COMMA_OR_CLOSE || state == EXPECT_KEY_OR_CLOSE ||
                                   state == EXPECT_VALUE_OR_CLOSE)) {
        return close_level(tokenizer, c == ']');
    }
    switch (state) {
    case EXPECT_KEY:
    case EXPECT_KEY_OR_CLOSE:
        return c == '"' ? begin_token(tokenizer, IN_STRING, true)
                        : fail(tokenizer, "a name in double quotes is missing");
    case EXPECT_COLON:
        tokenizer->state = EXPECT_VALUE;
        return c == ':' ? SCAN_MORE : fail(tokenizer, "a colon is missing");
    case EXPECT_COMMA_OR_CLOSE:
        tokenizer->state = innermost(tokenizer)->is_array ? EXPECT_VALUE : EXPECT_KEY;
        return c == ',' ? SCAN_MORE : fail(tokenizer, "a comma or a closing bracket is missing");
    default:
        return begin_value(tokenizer, c);
    }
}

static ScanStatus scan_between_tokens(JsonTokenizer *tokenizer, Slice *piece) {
    char c = piece->text[0];
    if (is_line_end(c) && tokenizer->has_one_a_line && tokenizer->depth > 0) {
        return fail(tokenizer, "it ends within an object");
    }
    *piece = slice_after(*piece, 1);
    tokenizer->line += c == '\r' || (c == '\n' && !tokenizer->after_cr);
    tokenizer->after_cr = c == '\r';
    if (tokenizer->state == IN_BAD_LINE) {
        tokenizer->state = is_line_end(c) ? EXPECT_VALUE : IN_BAD_LINE;
        return SCAN_MORE;
    }
    return is_line_end(c) || ascii_is_blank(c) ? SCAN_MORE : scan_mark(tokenizer, c);
}

ScanStatus json_records_next(JsonTokenizer *tokenizer, Slice *piece) {
    ScanStatus status = SCAN_MORE;
    while (status == SCAN_MORE && piece->length > 0) {
        switch (tokenizer->state) {
        case IN_STRING:
            status = scan_string(tokenizer, piece);
            break;
        case IN_ESCAPE:
            scan_escape(tokenizer, piece);
            break;
        case IN_CODE_POINT:
            status = scan_code_point(tokenizer, piece);
            break;
        case IN_WORD:
            scan_word(tokenizer, piece);
            break;
        default:
            status = scan_between_tokens(tokenizer, piece);
        }
    }
    return tokenizer->text.failed ? SCAN_NO_MEMORY : status;
}

ScanStatus json_records_finish(JsonTokenizer *tokenizer) {
    return tokenizer->depth > 0 ? fail(tokenizer, "it is cut short") : SCAN_MORE;
}

Slice json_records_outer(const JsonTokenizer *tokenizer, Slice name) {
    for (size_t i = 0; i < tokenizer->field_count; i++) {
        if (slice_equals(name_of(tokenizer, i), name)) {
            return value_of(tokenizer, i);
        }
    }
    return slice_of("");
}

Slice json_records_outer_name(const JsonTokenizer *tokenizer, size_t index) {
    return name_of(tokenizer, index);
}
