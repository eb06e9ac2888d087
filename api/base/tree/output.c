#include "api/base/tree/output.h"

#include <stdio.h>

#include "api/base/json_writer.h"
#include "api/base/tree/path.h"

static void write_members(Buffer *out, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        json_write_string(out, NULL, key);
        buffer_add(out, ":");
        tree_write_json(out, NULL, value);
    }
}

void tree_write_json(Buffer *out, const char *key, json_t *value) {
    if (json_is_object(value)) {
        json_begin_object(out, key);
        write_members(out, value);
        json_end_object(out);
    } else if (json_is_array(value)) {
        json_begin_array(out, key);
        for (size_t i = 0; i < json_array_size(value); i++) {
            tree_write_json(out, NULL, json_array_get(value, i));
        }
        json_end_array(out);
    } else if (json_is_string(value)) {
        json_write_string(out, key, json_string_value(value));
    } else if (json_is_number(value)) {
        json_write_real(out, key, json_number_value(value));
    } else if (json_is_boolean(value)) {
        json_write_bool(out, key, json_is_true(value));
    } else {
        json_write_null(out, key);
    }
}

static void add_word(Buffer *cell, json_t *value) {
    if (json_is_object(value)) {
        json_t *code = json_object_get(value, "code");
        value = code ? code : json_object_get(value, "limit");
    }
    if (json_is_string(value)) {
        buffer_add(cell, json_string_value(value));
    } else if (json_is_number(value)) {
        buffer_printf(cell, "%.15g", json_number_value(value));
    } else if (json_is_boolean(value)) {
        buffer_add(cell, json_is_true(value) ? "true" : "false");
    }
}

static void write_text_cell(Buffer *out, const char *text) {
    bool is_quoted = strpbrk(text, ",\"\r\n") != NULL;
    buffer_add(out, is_quoted ? "\"" : "");
    buffer_add(out, *text && strchr("=+-@\t\r", *text) ? "'" : "");
    for (; *text; text++) {
        buffer_add_bytes(out, text, 1);
        buffer_add(out, *text == '"' ? "\"" : "");
    }
    buffer_add(out, is_quoted ? "\"" : "");
}

static void write_cell(Buffer *out, json_t *value) {
    if (!json_is_array(value) && !json_is_string(value)) {
        add_word(out, value);
        return;
    }
    Buffer cell = {.allocator = out->allocator};
    add_word(&cell, value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        buffer_add(&cell, i > 0 ? " " : "");
        add_word(&cell, json_array_get(value, i));
    }
    const char *text = buffer_string(&cell);
    write_text_cell(out, text ? text : "");
    out->failed |= cell.failed;
    buffer_free(&cell);
}

typedef struct {
    json_t *rows;
    json_t *flat_rows;
    json_t *columns; // its keys, in the order in which they were met
} Table;

// A null may stand where other rows have an object. Then it gets no column of its own.
static void flatten(Table *table, json_t *flat_row, const char *prefix, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        char column[2 * PATH_SIZE];
        snprintf(column, sizeof column, "%s%s%s", prefix, *prefix ? "." : "", key);
        if (json_is_object(value)) {
            json_object_set_nocheck(table->columns, column, json_false());
            flatten(table, flat_row, column, value);
            continue;
        }
        json_object_set_nocheck(flat_row, column, value);
        if (!json_is_null(value) || !json_object_get(table->columns, column)) {
            json_object_set_nocheck(table->columns, column, json_true());
        }
    }
}

static bool build_table(void *context) {
    Table *table = context;
    table->flat_rows = json_array();
    table->columns = json_object();
    for (size_t i = 0; i < json_array_size(table->rows); i++) {
        void *first = json_object_iter(json_array_get(table->rows, i));
        flatten(table, json_object(), json_object_iter_key(first), json_object_iter_value(first));
    }
    for (size_t i = 0; i < json_array_size(table->rows); i++) {
        json_t *flat_row = json_object();
        flatten(table, flat_row, "", json_array_get(table->rows, i));
        json_array_append(table->flat_rows, flat_row);
    }
    return true;
}

// `flat_row` is NULL for the header.
static void write_line(Buffer *out, const Table *table, json_t *flat_row) {
    const char *separator = "";
    const char *column;
    json_t *is_shown;
    json_object_foreach (table->columns, column, is_shown) {
        if (!json_is_true(is_shown)) {
            continue;
        }
        buffer_add(out, separator);
        separator = ",";
        if (flat_row) {
            write_cell(out, json_object_get(flat_row, column));
        } else {
            write_text_cell(out, column);
        }
    }
    buffer_add(out, "\n");
}

void tree_write_csv(Buffer *out, Document *document, json_t *rows) {
    Table table = {.rows = rows};
    Problem problem;
    if (!document_build(document, build_table, &table, &problem)) {
        out->failed = true;
        return;
    }
    write_line(out, &table, NULL);
    for (size_t i = 0; i < json_array_size(table.flat_rows); i++) {
        write_line(out, &table, json_array_get(table.flat_rows, i));
    }
}
