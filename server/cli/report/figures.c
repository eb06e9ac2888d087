#include "server/cli/report/figures.h"

#include "api/base/tree/output.h"
#include "api/base/tree/path.h"
#include "api/study/scenario/output/text.h"
#include "core/executor/names.h"

enum { BAR_COLUMNS = 10 };

json_t *member_at(json_t *tree, const char *path) {
    json_t *member = tree ? path_get(tree, path) : NULL;
    return json_is_null(member) ? NULL : member;
}

double number_at(json_t *tree, const char *path) {
    json_t *member = member_at(tree, path);
    return json_is_number(member) ? json_number_value(member) : NAN;
}

const char *string_at(json_t *tree, const char *path) {
    json_t *member = member_at(tree, path);
    return json_is_string(member) ? json_string_value(member) : "";
}

bool has_warning(json_t *tree, const char *code) {
    json_t *warnings = member_at(tree, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        if (strcmp(string_at(json_array_get(warnings, i), "code"), code) == 0) {
            return true;
        }
    }
    return false;
}

const char *figure_number(double value) {
    return isnan(value) ? "-" : document_printf("%s", text_number(value).text);
}

const char *figure_percent(double fraction) {
    return isnan(fraction) ? "-" : document_printf("%s", text_percent(fraction).text);
}

const char *figure_millis(double millis) {
    enum { MINUTE = 60000, HOUR = 60 * MINUTE };
    if (millis >= 10 * MINUTE) {
        return millis < 2 * HOUR ? document_printf("%s min", figure_number(millis / MINUTE))
                                 : document_printf("%s h", figure_number(millis / HOUR));
    }
    return isnan(millis) ? "-" : document_printf("%s", text_micros(millis * 1000).text);
}

static const char *limit_text(const char *limit, double value, bool is_exact) {
    if (strstr(limit, "Fraction")) {
        return is_exact ? document_printf("%.6g%%", value * 100) : figure_percent(value);
    }
    if (strstr(limit, "Millis")) {
        // Rounded up, as summaries do.
        bool is_whole = !is_exact && value >= 100;
        return document_printf("%s ms", text_exact(is_whole ? ceil(value) : value).text);
    }
    const char *number = is_exact ? document_printf("%.6g", value) : figure_number(value);
    return strstr(limit, "Seconds") ? document_printf("%s s", number) : number;
}

const char *figure_of_limit(const char *limit, double value, double other) {
    if (isnan(value)) {
        return strstr(limit, "Seconds") ? "never" : "no success";
    }
    const char *text = limit_text(limit, value, false);
    bool looks_equal = strcmp(text, limit_text(limit, other, false)) == 0;
    return looks_equal ? limit_text(limit, value, true) : text;
}

const char *figure_bar(const Page *page, double fraction) {
    bool is_plain = page->form == PAGE_PLAIN;
    const char *full = is_plain ? "#" : "\u2588";
    const char *empty = is_plain ? "." : "\u2591";
    Buffer bar = {.allocator = document_scratch()};
    for (int i = 0; i < BAR_COLUMNS; i++) {
        buffer_add(&bar, i < round(fraction * BAR_COLUMNS) ? full : empty);
    }
    bool is_tiny = fraction > 0 && fraction < 0.01;
    buffer_printf(&bar, " %4s", is_tiny ? "<1%" : figure_percent(fraction));
    return buffer_string(&bar);
}

// Only zero gets the lowest level, so that a few failures show.
const char *figure_level(const Page *page, double fraction) {
    static const char *const PLAIN[] = {"_", ".", ".", ":", ":", "=", "=", "#", "#"};
    static const char *const BLOCKS[COUNT_OF(PLAIN)] = {
        "_", "\u2581", "\u2582", "\u2583", "\u2584", "\u2585", "\u2586", "\u2587", "\u2588"};
    if (isnan(fraction)) {
        return " ";
    }
    size_t top = COUNT_OF(PLAIN) - 1;
    size_t level = (size_t)ceil(fmin(fraction, 1) * (double)top);
    return page->form == PAGE_PLAIN ? PLAIN[level] : BLOCKS[level];
}

const char *figure_setting(const char *path, json_t *value) {
    Buffer text = {.allocator = document_scratch()};
    const char *word = json_string_value(value);
    if (word && name_is_valid(word, strlen(word))) {
        buffer_add(&text, word);
    } else {
        tree_write_json(&text, NULL, value);
    }
    return document_printf("%s=%s", path, buffer_string(&text));
}

const char *figure_settings(json_t *settings) {
    Buffer text = {.allocator = document_scratch()};
    const char *path;
    json_t *value;
    json_object_foreach (settings, path, value) {
        buffer_printf(&text, "%s%s", text.length > 0 ? " " : "", figure_setting(path, value));
    }
    return buffer_string(&text);
}
