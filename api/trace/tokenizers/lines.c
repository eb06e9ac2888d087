#include "api/trace/tokenizers/lines.h"

#include <assert.h>

static const char *find_or_end(Slice slice, char wanted) {
    const char *found = memchr(slice.text, wanted, slice.length);
    return found ? found : slice.text + slice.length;
}

void lines_feed(Lines *lines, Slice piece) {
    assert(lines->rest.length == 0);
    lines->rest = piece;
    lines->next_lf = find_or_end(piece, '\n');
    lines->next_cr = find_or_end(piece, '\r');
}

// Both are remembered, or the one that a file lacks would be searched for again in every line.
static size_t length_of_line(Lines *lines) {
    if (lines->next_lf < lines->rest.text) {
        lines->next_lf = find_or_end(lines->rest, '\n');
    }
    if (lines->next_cr < lines->rest.text) {
        lines->next_cr = find_or_end(lines->rest, '\r');
    }
    const char *end = lines->next_lf < lines->next_cr ? lines->next_lf : lines->next_cr;
    return (size_t)(end - lines->rest.text);
}

static void hold(Lines *lines, Slice part) {
    size_t room = MAX_ROW_BYTES + 1 - lines->held.length;
    buffer_add_bytes(&lines->held, part.text, part.length < room ? part.length : room);
}

bool lines_last(Lines *lines, Slice *line) {
    if (lines->held.length == 0 || lines->held.failed) {
        return false;
    }
    *line = (Slice){lines->held.bytes, lines->held.length};
    lines->held.length = 0;
    lines->number++;
    return true;
}

bool lines_next(Lines *lines, Slice *line) {
    if (lines->after_cr && lines->rest.length > 0) {
        lines->after_cr = false;
        slice_skip_byte(&lines->rest, '\n');
    }
    if (lines->rest.length == 0) {
        return false;
    }
    Slice part = {lines->rest.text, length_of_line(lines)};
    if (part.length == lines->rest.length) {
        lines->rest.length = 0;
        hold(lines, part);
        return lines->held.length > MAX_ROW_BYTES && lines_last(lines, line);
    }
    lines->after_cr = part.text[part.length] == '\r';
    lines->rest = slice_after(lines->rest, part.length + 1);
    if (lines->held.length > 0) {
        hold(lines, part);
        return lines_last(lines, line);
    }
    *line = part;
    lines->number++;
    return true;
}
