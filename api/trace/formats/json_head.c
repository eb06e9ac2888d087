#include "api/trace/formats/layout.h"
#include "api/trace/tokenizers/json_records.h"
#include "api/trace/trace.h"

// What the first value of a JSON text shows.
typedef struct {
    JsonTokenizer tokenizer;
    Record record;
    const char *const *question_keys;
    bool has_question_key;
    bool has_format;
    bool has_fields;
} JsonHead;

static void note_path(JsonHead *head, Slice path) {
    path.length = slice_find(path, 0, '.');
    head->has_fields |= path.length > 0;
    for (const char *const *key = head->question_keys; *key; key++) {
        head->has_question_key |= slice_equals(path, slice_of(*key));
    }
}

static void note_first_record(JsonHead *head) {
    const Row *names = &head->record.names;
    for (size_t i = 0; i < names->count; i++) {
        note_path(head, row_cell(names, i));
    }
    Layout layout;
    HeaderMatch match;
    Problem ignored;
    layout_from_row(&layout, format_from_names(names, SYNTAX_JSON), names, &(TraceOptions){0},
                    &match, &ignored);
    head->has_format |= match >= MATCH_HEADER;
}

// Stops after the first value, or where the text ends or is no JSON.
static ScanStatus scan(JsonHead *head, Slice *text) {
    JsonTokenizer *tokenizer = &head->tokenizer;
    ScanStatus status;
    while ((status = json_records_next(tokenizer, text)) == SCAN_RECORD) {
        head->has_format = head->has_format || format_from_names(&head->record.names, SYNTAX_SPANS);
        if (tokenizer->record_depth == 0) {
            note_first_record(head);
            return status;
        }
    }
    note_path(head, (Slice){tokenizer->path, tokenizer->path_length});
    for (size_t i = 0; i < tokenizer->field_count; i++) {
        note_path(head, json_records_outer_name(tokenizer, i));
    }
    return status;
}

static bool begins_object(Slice text) {
    while (slice_first(text) != '\0' && strchr(" \t\r\n,", text.text[0])) {
        text = slice_after(text, 1);
    }
    return slice_first(text) == '{';
}

bool trace_recognize_json(const char *bytes, size_t length, const char *const *question_keys,
                          bool has_settings, Allocator *allocator) {
    JsonHead head = {.tokenizer.text.allocator = allocator, .question_keys = question_keys};
    head.tokenizer.record = &head.record;
    Slice text = {bytes, length < TRACE_HEAD_BYTES ? length : TRACE_HEAD_BYTES};
    ScanStatus status = scan(&head, &text);
    buffer_free(&head.tokenizer.text);
    bool has_several = status == SCAN_RECORD && begins_object(text);
    if (head.has_question_key) { // a log may name its pool or its workload too
        return has_several && has_settings;
    }
    bool is_json = status == SCAN_RECORD || status == SCAN_MORE;
    return has_several || head.has_format || (has_settings && head.has_fields && is_json);
}
