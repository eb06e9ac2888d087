#include "api/base/warnings.h"

#include <assert.h>
#include <inttypes.h>

#include "api/base/json_writer.h"

Warnings warnings_empty(Allocator *allocator) {
    return (Warnings){.details.allocator = allocator};
}

void warnings_free(Warnings *warnings) {
    ARRAY_FREE(warnings->details.allocator, warnings->list);
    ARRAY_FREE(warnings->details.allocator, warnings->marks);
    buffer_free(&warnings->details);
    *warnings = warnings_empty(warnings->details.allocator);
}

static size_t last_detail_offset(const Warnings *warnings) {
    assert(warnings->list.count > 0);
    return warnings->list.items[warnings->list.count - 1].detail_offset;
}

static void add_mark(Warnings *warnings, MessageMark mark) {
    Buffer *details = &warnings->details;
    details->failed |= !ARRAY_RESERVE(details->allocator, warnings->marks, 1);
    if (!details->failed) {
        ARRAY_PUSH(warnings->marks, mark);
    }
}

static void add_detail(Warnings *warnings, const char *format, va_list arguments) {
    ParsedFormat parsed;
    message_parse_format(&parsed, warnings->details.length - last_detail_offset(warnings), format,
                         arguments);
    buffer_vprintf(&warnings->details, parsed.format, arguments);
    buffer_add_bytes(&warnings->details, "", 1);
    for (size_t i = 0; i < parsed.mark_count; i++) {
        add_mark(warnings, parsed.marks[i]);
    }
}

void warnings_add(Warnings *warnings, const char *code, const char *format, ...) {
    Buffer *details = &warnings->details;
    details->failed |= !ARRAY_RESERVE(details->allocator, warnings->list, 1);
    if (details->failed) {
        return;
    }
    ARRAY_PUSH(warnings->list, ((Warning){.code = code,
                                          .detail_offset = details->length,
                                          .first_mark = warnings->marks.count}));
    va_list arguments;
    va_start(arguments, format);
    add_detail(warnings, format, arguments);
    va_end(arguments);
}

void warnings_append(Warnings *warnings, const char *format, ...) {
    if (warnings->details.failed) {
        return;
    }
    assert(warnings->list.count > 0);
    warnings->details.length--; // the last detail's NUL
    va_list arguments;
    va_start(arguments, format);
    add_detail(warnings, format, arguments);
    va_end(arguments);
}

void warnings_append_template(Warnings *warnings, const char *template) {
    warnings_append(warnings, template, ""); // compilers want an argument, which goes unused
}

void warnings_append_message(Warnings *warnings, Message message) {
    if (warnings->details.failed) {
        return;
    }
    size_t used = warnings->details.length - 1 - last_detail_offset(warnings);
    warnings_append(warnings, "%.*s", (int)message.length, message.text);
    for (size_t i = 0; i < message.mark_count; i++) {
        add_mark(warnings, message_move_mark(message.marks[i], used));
    }
}

void warnings_undermine_answer(Warnings *warnings, const char *doubt) {
    if (!warnings->details.failed) {
        warnings->list.items[warnings->list.count - 1].doubt = doubt;
    }
}

const Warning *warnings_first_doubt(const Warnings *warnings) {
    for (size_t i = 0; i < warnings->list.count; i++) {
        if (warnings->list.items[i].doubt) {
            return &warnings->list.items[i];
        }
    }
    return NULL;
}

void warnings_add_doubts(const Warnings *warnings, const char *consequence, Buffer *text) {
    const char *before = consequence;
    for (size_t i = 0; i < warnings->list.count; i++) {
        if (warnings->list.items[i].doubt) {
            buffer_printf(text, "%s%s because %s", before, before == consequence ? "," : "",
                          warnings->list.items[i].doubt);
            before = ", and";
        }
    }
    buffer_add(text, before == consequence ? "" : ". ");
    text->failed |= warnings->details.failed;
}

void warnings_add_all(Warnings *warnings, const Warnings *others) {
    warnings->details.failed |= others->details.failed;
    for (size_t i = 0; i < others->list.count && !others->details.failed; i++) {
        warnings_add(warnings, others->list.items[i].code, "%s", "");
        warnings_append_message(warnings, warnings_message(others, i));
        warnings_undermine_answer(warnings, others->list.items[i].doubt);
    }
}

void warnings_add_for_config(Warnings *warnings, const Config *config) {
    if (config_max_is_unreachable(config)) {
        warnings_add(warnings, "MAX_UNREACHABLE",
                     "The pool stops growing at %" PRId64 " of its %" PRId64
                     " threads, because only a full queue adds more and this queue is unbounded. "
                     "Bound the queue, or raise {{corePoolSize}}.",
                     config_reachable_size(config), config->max_size);
    }
    if (config_loses_silently(config)) {
        warnings_add(warnings, "SILENT_LOSS",
                     "%s throws tasks away without telling their submitter, so a Future of such a "
                     "task never completes. ABORT and CALLER_RUNS lose nothing unseen.",
                     POLICY_NAMES[config->policy]);
    }
}

const char *warnings_detail(const Warnings *warnings, size_t index) {
    assert(index < warnings->list.count);
    const Buffer *details = &warnings->details;
    return details->failed ? "" : details->bytes + warnings->list.items[index].detail_offset;
}

Message warnings_message(const Warnings *warnings, size_t index) {
    const char *detail = warnings_detail(warnings, index);
    Message message = {.text = detail, .length = strlen(detail)};
    size_t first = warnings->list.items[index].first_mark;
    bool is_last = index + 1 == warnings->list.count;
    size_t end = is_last ? warnings->marks.count : warnings->list.items[index + 1].first_mark;
    if (!warnings->details.failed && end > first) {
        message.marks = warnings->marks.items + first;
        message.mark_count = end - first;
    }
    return message;
}

void warnings_write_json(const Warnings *warnings, Buffer *out) {
    json_begin_array(out, "warnings");
    for (size_t i = 0; i < warnings->list.count; i++) {
        json_begin_object(out, NULL);
        json_write_name(out, "code", warnings->list.items[i].code);
        Buffer detail = {.allocator = out->allocator};
        message_spell(warnings_message(warnings, i), warnings->spelling, &detail);
        json_write_and_free(out, "detail", &detail);
        message_write_options(warnings_message(warnings, i), out);
        if (warnings->list.items[i].doubt) {
            json_write_bool(out, "underminesAnswer", true);
        }
        json_end_object(out);
    }
    json_end_array(out);
    out->failed |= warnings->details.failed;
}

void warnings_write_codes(const Warnings *warnings, Buffer *out) {
    for (size_t i = 0; i < warnings->list.count; i++) {
        buffer_printf(out, "%s%s", i > 0 ? " " : "", warnings->list.items[i].code);
    }
    out->failed |= warnings->details.failed;
}
