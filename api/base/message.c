#include "api/base/message.h"

#include <assert.h>
#include <stdio.h>

#include "api/base/json_writer.h"

// The bytes that HTTP_OR() puts in a format.
enum { PHRASE_BEGIN = 3, PHRASE_OTHERWISE, PHRASE_END };

typedef struct {
    ParsedFormat *parsed;
    size_t length; // of the format in `storage`
    size_t offset;
    va_list arguments;
} Parser;

static void copy_format(Parser *parser, const char *text, size_t length) {
    assert(parser->length + length < MESSAGE_FORMAT_SIZE);
    memcpy(parser->parsed->storage + parser->length, text, length);
    parser->length += length;
    parser->parsed->storage[parser->length] = '\0';
}

// Copies the format up to the first of `stops`, and returns that place.
static const char *copy_until(Parser *parser, const char *at, const char *stops) {
    size_t length = strcspn(at, stops);
    copy_format(parser, at, length);
    return at + length;
}

// Where the text ends that the format has made so far. printf ignores the arguments that are left.
static uint16_t position(Parser *parser) {
    va_list arguments;
    va_copy(arguments, parser->arguments);
    size_t end = parser->offset + (size_t)vsnprintf(NULL, 0, parser->parsed->storage, arguments);
    va_end(arguments);
    return end < UINT16_MAX ? (uint16_t)end : UINT16_MAX;
}

static void add_mark(ParsedFormat *parsed, MessageMark mark) {
    if (parsed->mark_count < MAX_MESSAGE_MARKS && mark.end < UINT16_MAX) {
        parsed->marks[parsed->mark_count++] = mark;
    }
}

static const char *parse_options(Parser *parser, const char *at) {
    while (*at != '}') {
        assert(*at != '\0');
        MessageMark mark = {.start = position(parser)};
        size_t separator = *at == '?' || *at == '&';
        copy_format(parser, at, separator);
        mark.name_start = (uint16_t)(mark.start + separator);
        at = copy_until(parser, at + separator, "=&}");
        mark.name_end = mark.end = position(parser);
        if (*at == '=') {
            at = copy_until(parser, at, "&}");
            mark.end = position(parser);
        }
        add_mark(parser->parsed, mark);
    }
    assert(at[1] == '}');
    return at + strlen("}}");
}

static const char *parse_phrase(Parser *parser, const char *at) {
    MessageMark mark = {.start = position(parser)};
    at = copy_until(parser, at, "\004");
    assert(*at == PHRASE_OTHERWISE);
    mark.end = position(parser);
    mark.otherwise = at + 1;
    add_mark(parser->parsed, mark);
    return strchr(at, PHRASE_END) + 1;
}

// Where the first option or phrase begins, or else the format's end.
static const char *find_mark(const char *format) {
    const char *phrase = strchrnul(format, PHRASE_BEGIN);
    const char *option = strstr(format, "{{");
    return option && option < phrase ? option : phrase;
}

void message_parse_format(ParsedFormat *parsed, size_t offset, const char *format,
                          va_list arguments) {
    parsed->format = format;
    parsed->mark_count = 0;
    if (*find_mark(format) == '\0') {
        return;
    }
    Parser parser = {.parsed = parsed, .offset = offset};
    va_copy(parser.arguments, arguments);
    for (const char *at = format; *at != '\0';) {
        const char *mark = find_mark(at);
        copy_format(&parser, at, (size_t)(mark - at));
        at = mark;
        if (*mark == '{') {
            at = parse_options(&parser, mark + strlen("{{"));
        } else if (*mark == PHRASE_BEGIN) {
            at = parse_phrase(&parser, mark + 1);
        }
    }
    va_end(parser.arguments);
    parsed->format = parsed->storage;
}

MessageMark message_move_mark(MessageMark mark, size_t distance) {
    assert(mark.end + distance < UINT16_MAX);
    return (MessageMark){.start = (uint16_t)(mark.start + distance),
                         .end = (uint16_t)(mark.end + distance),
                         .name_start = (uint16_t)(mark.name_start + distance),
                         .name_end = (uint16_t)(mark.name_end + distance),
                         .otherwise = mark.otherwise};
}

static MessageOption option_at(Message message, const MessageMark *mark) {
    MessageOption option = {.name = message.text + mark->name_start,
                            .name_length = (size_t)(mark->name_end - mark->name_start)};
    if (mark->end > mark->name_end) {
        option.value = message.text + mark->name_end + 1;
        option.value_length = (size_t)(mark->end - mark->name_end - 1);
    }
    return option;
}

bool message_option(Message message, size_t index, MessageOption *option) {
    for (size_t i = 0; i < message.mark_count; i++) {
        if (!message.marks[i].otherwise && index-- == 0) {
            *option = option_at(message, &message.marks[i]);
            return true;
        }
    }
    return false;
}

// Of "name", or of "name=value".
static size_t whole_length(MessageOption option) {
    return option.name_length + (option.value ? 1 + option.value_length : 0);
}

static bool is_repeat(Message message, size_t index, MessageOption option) {
    assert(option.name);
    size_t length = whole_length(option);
    MessageOption earlier;
    for (size_t i = 0; i < index && message_option(message, i, &earlier); i++) {
        if (whole_length(earlier) == length && memcmp(option.name, earlier.name, length) == 0) {
            return true;
        }
    }
    return false;
}

static void write_text(Buffer *out, const char *key, const char *text, size_t length) {
    char copy[MESSAGE_FORMAT_SIZE];
    snprintf(copy, sizeof copy, "%.*s", (int)length, text);
    json_write_string(out, key, copy);
}

void message_write_options(Message message, Buffer *out) {
    MessageOption option;
    if (!message_option(message, 0, &option)) {
        return;
    }
    json_begin_array(out, "options");
    for (size_t i = 0; message_option(message, i, &option); i++) {
        if (is_repeat(message, i, option)) {
            continue;
        }
        json_begin_object(out, NULL);
        write_text(out, "name", option.name, option.name_length);
        if (option.value) {
            write_text(out, "value", option.value, option.value_length);
        }
        json_end_object(out);
    }
    json_end_array(out);
}

static bool has_value(MessageOption option, const char *value) {
    return option.value_length == strlen(value) && memcmp(option.value, value, strlen(value)) == 0;
}

static void add_flag(MessageOption option, Buffer *out) {
    buffer_add(out, "--");
    for (size_t i = 0; i < option.name_length; i++) {
        char c = option.name[i];
        if (c >= 'A' && c <= 'Z') {
            buffer_add(out, "-");
            c = (char)(c - 'A' + 'a');
        }
        buffer_add_bytes(out, &c, 1);
    }
    if (option.value && !has_value(option, "true")) {
        buffer_add(out, has_value(option, "false") ? "=" : " ");
        buffer_add_bytes(out, option.value, option.value_length);
    }
}

static void add_marked(Message message, const MessageMark *mark, Spelling spelling, Buffer *out) {
    if (mark->otherwise && spelling != SPELLING_QUERY) {
        const char *end = strchr(mark->otherwise, PHRASE_END);
        buffer_add_bytes(out, mark->otherwise, (size_t)(end - mark->otherwise));
    } else if (spelling == SPELLING_FLAG) {
        buffer_add(out, message.text[mark->start] == '&' ? " " : "");
        add_flag(option_at(message, mark), out);
    } else {
        buffer_add_bytes(out, message.text + mark->start, (size_t)(mark->end - mark->start));
    }
}

void message_spell(Message message, Spelling spelling, Buffer *out) {
    size_t done = 0;
    for (size_t i = 0; i < message.mark_count; i++) {
        const MessageMark *mark = &message.marks[i];
        assert(done <= mark->start && mark->end <= message.length);
        buffer_add_bytes(out, message.text + done, mark->start - done);
        add_marked(message, mark, spelling, out);
        done = mark->end;
    }
    buffer_add_bytes(out, message.text + done, message.length - done);
}
