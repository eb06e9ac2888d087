#include "api/trace/endpoints.h"

#include <assert.h>
#include <limits.h>

// Numbers, dates, UUIDs, hashes and codes like SKU-10442 are ids. v2, oauth2 and sha256 are not.
static bool is_id(Slice segment, size_t digits) {
    enum { MIN_CODE_DIGITS = 4, MIN_HASH_BYTES = 8, MIN_TOKEN_BYTES = 16, MIN_TOKEN_DIGITS = 2 };
    if (digits == 0 || digits >= MIN_CODE_DIGITS || digits == segment.length) {
        return digits > 0;
    }
    size_t letters = 0;
    size_t hex_digits = 0;
    for (size_t i = 0; i < segment.length; i++) {
        letters += ascii_is_letter(segment.text[i]);
        hex_digits += ascii_is_hex_digit(segment.text[i]);
    }
    bool is_one_word = digits + letters == segment.length;
    return letters == 0 || (hex_digits == digits + letters && hex_digits >= MIN_HASH_BYTES) ||
           (is_one_word && segment.length >= MIN_TOKEN_BYTES && digits >= MIN_TOKEN_DIGITS);
}

static size_t length_before(Slice text, char first, char second) {
    size_t length = 0;
    while (length < text.length && text.text[length] != first && text.text[length] != second) {
        length++;
    }
    return length;
}

static bool skip_method(Slice *text) {
    return slice_skip(text, "get ") || slice_skip(text, "post ") || slice_skip(text, "put ") ||
           slice_skip(text, "delete ") || slice_skip(text, "patch ") || slice_skip(text, "head ") ||
           slice_skip(text, "options ") || slice_skip(text, "connect ");
}

// Steps over a method, and over a scheme and a host. False if no path follows.
static bool find_path(Slice *text) {
    Slice rest = *text;
    skip_method(&rest);
    if (slice_skip(&rest, "http://") || slice_skip(&rest, "https://")) {
        rest = slice_after(rest, length_before(rest, '/', ' '));
        rest = slice_first(rest) == '/' ? rest : slice_of("/");
    }
    if (slice_first(rest) != '/') {
        return false;
    }
    *text = rest;
    return true;
}

// Control bytes become spaces, and what does not fit is cut.
static size_t append(char name[ENDPOINT_NAME_SIZE], size_t used, Slice text) {
    size_t room = ENDPOINT_NAME_SIZE - 1 - used;
    size_t length = text.length < room ? text.length : room;
    for (size_t i = 0; i < length; i++) {
        name[used++] = (char)((unsigned char)text.text[i] < ' ' ? ' ' : text.text[i]);
    }
    name[used] = '\0';
    return used;
}

static bool ends_segment(char c) {
    static const bool ENDS[UCHAR_MAX + 1] = {
        ['/'] = true, ['?'] = true, [' '] = true, [';'] = true, ['#'] = true};
    return ENDS[(unsigned char)c];
}

// Takes a segment off the path. Returns it, or {id} in its place.
static Slice take_segment(Slice *path) {
    Slice segment = {path->text, 0};
    size_t digits = 0;
    for (; segment.length < path->length && !ends_segment(path->text[segment.length]);
         segment.length++) {
        digits += ascii_is_digit(path->text[segment.length]);
    }
    *path = slice_after(*path, segment.length);
    return is_id(segment, digits) ? slice_of("{id}") : segment;
}

void endpoint_name(Slice text, char name[ENDPOINT_NAME_SIZE]) {
    if (text.length == 0 || !find_path(&text)) {
        append(name, 0, slice_is(text, "-") ? slice_of("") : text);
        return;
    }
    for (size_t used = 0; slice_skip_byte(&text, '/') && used < ENDPOINT_NAME_SIZE - 1;) {
        name[used++] = '/';
        used = append(name, used, take_segment(&text));
    }
}

bool endpoints_intern(EndpointTable *table, Allocator *allocator, const char *name,
                      uint16_t *number) {
    *number = *name ? (uint16_t)names_find(&table->names, name) : ENDPOINT_UNKNOWN;
    if (!*name || *number > 0 || table->names.by_number.count + 1 == MAX_ENDPOINTS) {
        return true;
    }
    *number = (uint16_t)names_intern(&table->names, allocator, name);
    return *number > 0;
}

static size_t endpoint_count(const EndpointTable *table) {
    return table->names.by_number.count + 1;
}

bool endpoints_unpack(EndpointTable *table, Allocator *allocator, TimedTask *tasks, size_t count) {
    assert(!table->items && count > 0);
    table->task_count = count;
    if (!ITEMS_ALLOC(allocator, table->items, endpoint_count(table)) ||
        !ITEMS_ALLOC(allocator, table->of_task, count)) {
        return false;
    }
    for (uint32_t number = 1; number < endpoint_count(table); number++) {
        table->items[number].name = names_text(&table->names, number);
    }
    for (size_t i = 0; i < count; i++) {
        table->of_task[i] = (uint16_t)(tasks[i].duration_micros % MAX_ENDPOINTS);
        tasks[i].duration_micros = packed_duration_micros(tasks[i]);
        table->items[table->of_task[i]].tasks++;
        table->items[table->of_task[i]].total_micros += (double)tasks[i].duration_micros;
    }
    return true;
}

TraceEndpoints endpoints_view(const EndpointTable *table) {
    assert(table->of_task);
    return (TraceEndpoints){table->items, endpoint_count(table), table->of_task};
}

// Ties go by name, so that the order of rows changes nothing.
static bool is_busier(const TraceEndpoint *a, const TraceEndpoint *b) {
    return a->tasks != b->tasks ? a->tasks > b->tasks : strcmp(a->name, b->name) < 0;
}

size_t endpoints_busiest(TraceEndpoints endpoints, uint16_t *numbers, size_t most) {
    size_t found = 0;
    for (size_t number = 1; number < endpoints.count; number++) {
        const TraceEndpoint *endpoint = &endpoints.items[number];
        size_t place = found;
        while (place > 0 && is_busier(endpoint, &endpoints.items[numbers[place - 1]])) {
            place--;
        }
        if (endpoint->tasks > 0 && place < most) {
            found += found < most;
            memmove(numbers + place + 1, numbers + place, (found - place - 1) * sizeof *numbers);
            numbers[place] = (uint16_t)number;
        }
    }
    return found;
}

void endpoints_free(EndpointTable *table, Allocator *allocator) {
    if (table->items) {
        ITEMS_FREE(allocator, table->items, endpoint_count(table));
    }
    if (table->of_task) {
        ITEMS_FREE(allocator, table->of_task, table->task_count);
    }
    names_destroy(&table->names, allocator);
}
