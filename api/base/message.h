// The text of a problem or a warning, which each kind of caller spells in its own way.
//
// A printf format puts the options that it names in double braces, written as in a query:
// "Pass {{stamp}}.", "as in {{?seed=1}}" or "{{timeUnit=%s&stamp=END}}". Words that suit only HTTP
// are a phrase from phrases.h. The text is stored as an HTTP reply shows it, and the marks are
// stored beside it as offsets. Marks come from the format and never from its arguments, so users'
// text cannot be taken for an option.
#ifndef STEPPOOL_API_BASE_MESSAGE_H
#define STEPPOOL_API_BASE_MESSAGE_H

#include "api/base/buffer.h"

// A phrase. `otherwise` has no conversions, and a format that holds it must be a string literal.
#define HTTP_OR(http, otherwise) "\003" http "\004" otherwise "\005"

// Further marks are dropped, and their text stays as it is.
enum { MAX_MESSAGE_MARKS = 32, MESSAGE_FORMAT_SIZE = 1024 };

typedef enum {
    SPELLING_QUERY, // durationUnit=ms, as in an HTTP reply
    SPELLING_FLAG,  // --duration-unit ms, --skip-bad-rows for true, and --spread=false
    SPELLING_FIELD, // durationUnit=ms with no word of HTTP, for a document that was read from a
                    // file
} Spelling;

// The bytes from `start` to `end` of a message's text.
typedef struct {
    uint16_t start;
    uint16_t end;
    uint16_t name_start; // of an option, after any ? or &
    uint16_t name_end;
    const char *otherwise; // of a phrase, within its format; NULL for an option
} MessageMark;

// Borrows from its problem or its list of warnings. The marks are in order.
typedef struct {
    const char *text;
    size_t length;
    const MessageMark *marks;
    size_t mark_count;
} Message;

// An option that a message names. It borrows the message's text, and is not NUL-terminated.
typedef struct {
    const char *name;
    size_t name_length;
    const char *value; // NULL unless the message gives one
    size_t value_length;
} MessageOption;

// Adds the message to `out`.
void message_spell(Message message, Spelling spelling, Buffer *out);

// Gets the option at `index` among those that the message names. False past the last one.
bool message_option(Message message, size_t index, MessageOption *option);

// Writes the member "options", an array of {"name", "value"} with no repeats, if the message names
// any.
void message_write_options(Message message, Buffer *out);

// The rest is for those who store messages.

typedef struct {
    const char *format; // with no marks; the original, or else `storage`
    char storage[MESSAGE_FORMAT_SIZE];
    MessageMark marks[MAX_MESSAGE_MARKS];
    size_t mark_count;
} ParsedFormat;

// Finds the marks of a text that will be printed at `offset`. It does not use up `arguments`.
void message_parse_format(ParsedFormat *parsed, size_t offset, const char *format,
                          va_list arguments);

// The same mark, for a text that has `distance` more bytes before it.
MessageMark message_move_mark(MessageMark mark, size_t distance);

#endif
