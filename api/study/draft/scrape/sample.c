#include "api/study/draft/scrape/sample.h"

#include <stdlib.h>

static Slice take_name(Slice *text) {
    size_t length = 0;
    for (; length < text->length; length++) {
        char c = text->text[length];
        if (!ascii_is_letter(c) && c != '_' && c != ':' && !(length > 0 && ascii_is_digit(c))) {
            break;
        }
    }
    Slice name = {text->text, length};
    *text = slice_after(*text, length);
    return name;
}

static void skip_blanks(Slice *text) {
    while (ascii_is_blank(slice_first(*text))) {
        *text = slice_after(*text, 1);
    }
}

static bool skip_sign(Slice *text, char sign) {
    skip_blanks(text);
    bool is_there = slice_skip_byte(text, sign);
    skip_blanks(text);
    return is_there;
}

// Takes name="value" and any comma after it. `labels` stays as it is if there is none.
static bool take_label(Slice *labels, Slice *name, Slice *value) {
    Slice text = *labels;
    *name = take_name(&text);
    if (name->length == 0 || !skip_sign(&text, '=') || !slice_skip_byte(&text, '"')) {
        return false;
    }
    size_t length = 0;
    while (length < text.length && text.text[length] != '"') {
        length += text.text[length] == '\\' ? 2 : 1;
    }
    if (length >= text.length) {
        return false;
    }
    *value = (Slice){text.text, length};
    *labels = slice_after(text, length + 1);
    skip_sign(labels, ',');
    return true;
}

bool sample_parse_number(Slice text, double *number) {
    enum { MOST_BYTES = 400 }; // a double written in full
    char copy[MOST_BYTES + 1];
    if (text.length == 0 || text.length > MOST_BYTES) {
        return false;
    }
    memcpy(copy, text.text, text.length);
    copy[text.length] = '\0';
    char *end;
    *number = strtod(copy, &end);
    return end == copy + text.length;
}

static Slice take_word(Slice *text) {
    size_t length = 0;
    while (length < text->length && !ascii_is_blank(text->text[length]) &&
           text->text[length] != '#') {
        length++;
    }
    Slice word = {text->text, length};
    *text = slice_after(*text, length);
    skip_blanks(text);
    return word;
}

bool sample_parse(Slice line, Sample *sample) {
    sample->name = take_name(&line);
    sample->labels = (Slice){line.text, 0};
    if (sample->name.length == 0 ||
        (!ascii_is_blank(slice_first(line)) && slice_first(line) != '{')) {
        return false;
    }
    if (skip_sign(&line, '{')) {
        sample->labels.text = line.text;
        for (Slice name, value; take_label(&line, &name, &value);) {
            sample->labels.length = (size_t)(line.text - sample->labels.text);
        }
        if (!skip_sign(&line, '}')) {
            return false;
        }
    }
    if (!sample_parse_number(take_word(&line), &sample->value)) {
        return false;
    }
    // A time is large. A small number here is more likely the rest of "1 234".
    Slice time = take_word(&line);
    double number;
    return (time.length == 0 || (sample_parse_number(time, &number) && number >= 1e6)) &&
           (line.length == 0 || slice_first(line) == '#');
}

Slice sample_label(const Sample *sample, const char *name) {
    Slice labels = sample->labels;
    for (Slice each, value; take_label(&labels, &each, &value);) {
        if (slice_equals(each, slice_of(name))) {
            return value;
        }
    }
    return slice_of("");
}
