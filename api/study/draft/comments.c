#include "api/study/draft/comments.h"

#include "api/base/json_writer.h"

// YAML refuses some characters, and takes others for line ends. Yet others reorder a terminal's
// text.
static bool is_harmless(const unsigned char *bytes, size_t length) {
    unsigned code = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    return code >= ' ' && !(code >= 0x7F && code < 0xA0) && !(code >= 0x2028 && code <= 0x202E) &&
           !(code >= 0x2066 && code <= 0x2069) && code != 0xFEFF && code != 0xFFFE &&
           code != 0xFFFF;
}

static void add_text(Buffer *out, const char *text, const char *end) {
    while (text < end) {
        size_t length = utf8_length((const unsigned char *)text);
        if (length > 0 && is_harmless((const unsigned char *)text, length)) {
            buffer_add_bytes(out, text, length);
        } else {
            buffer_add(out, "?");
        }
        text += length > 0 ? length : 1;
    }
}

// Each line begins with the indent and `mark`, and each word with a space.
static void write_wrapped(Buffer *out, int indent, const char *mark, const char *heading,
                          const char *text) {
    size_t line_start = out->length;
    buffer_printf(out, "%*s%s%s%s", indent, "", mark, *heading ? " " : "", heading);
    for (bool is_first = true; *text; is_first = false) {
        size_t length = strcspn(text, " ");
        if (!is_first && out->length - line_start + 1 + length > DRAFT_LINE_WIDTH) {
            buffer_add(out, "\n");
            line_start = out->length;
            buffer_printf(out, "%*s%s", indent, "", mark);
        }
        buffer_add(out, " ");
        add_text(out, text, text + length);
        text += length + strspn(text + length, " ");
    }
    buffer_add(out, "\n");
}

void comment_write(Buffer *out, int indent, const char *heading, const char *text) {
    write_wrapped(out, indent, "#", heading, text);
}

void comment_write_as_value(Buffer *out, int indent, const char *key, const char *text) {
    buffer_printf(out, "%*s%s: >-\n", indent, "", key);
    write_wrapped(out, indent, " ", "", text);
}

void comment_end_line(Buffer *out, const char *text) {
    buffer_add(out, *text ? "  # " : "");
    add_text(out, text, text + strlen(text));
    buffer_add(out, "\n");
}
