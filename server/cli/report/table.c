#include "server/cli/report/table.h"

#include <assert.h>

#include "server/cli/terminal.h"

enum { GAP = 2 };

void table_add_row(Table *table) {
    if (ARRAY_RESERVE(document_scratch(), table->rows, 1)) {
        ARRAY_PUSH(table->rows, (TableRow){0});
    }
}

void table_set(Table *table, const char *title, CellKind kind, Style style, const char *text) {
    size_t column = 0;
    while (column < table->column_count && strcmp(table->titles[column], title) != 0) {
        column++;
    }
    assert(column < MAX_TABLE_COLUMNS && table->rows.count > 0);
    table->column_count += column == table->column_count;
    table->titles[column] = title;
    table->kinds[column] = kind;
    TableRow *row = &table->rows.items[table->rows.count - 1];
    row->cells[column] = text ? page_clean(text) : NULL;
    row->styles[column] = style;
}

static size_t width_of(const char *text) {
    return text ? terminal_width(text, strlen(text)) : 0;
}

// 0 for a column that is left out.
static size_t natural_width(const Table *table, size_t column) {
    size_t width = width_of(table->titles[column]);
    bool is_needed = false;
    for (const TableRow *row = table->rows.items; row < table->rows.items + table->rows.count;
         row++) {
        size_t own = width_of(row->cells[column]);
        width = own > width ? own : width;
        is_needed |= own > 0 && row->styles[column] != STYLE_FAINT;
    }
    return is_needed ? width : 0;
}

static void fit_widths(size_t *widths, size_t count) {
    for (;;) {
        size_t total = PAGE_INDENT;
        size_t widest = 0;
        for (size_t i = 0; i < count; i++) {
            total += widths[i] > 0 ? widths[i] + GAP : 0;
            widest = widths[i] > widths[widest] ? i : widest;
        }
        if (total <= TERMINAL_COLUMNS + GAP) {
            return;
        }
        widths[widest]--;
    }
}

// Writes what fits of each cell, and leaves the rest in the row. Returns whether there is more.
static bool write_line(Page *page, const Table *table, const size_t *widths, TableRow *row) {
    bool has_more = false;
    size_t spaces = PAGE_INDENT; // written only before text, so that no line ends with any
    for (size_t i = 0; i < table->column_count; i++) {
        if (widths[i] == 0) {
            continue;
        }
        const char *text = row->cells[i] ? row->cells[i] : "";
        size_t length = terminal_line_length(text, widths[i]);
        size_t used = terminal_width(text, length);
        size_t spare = used < widths[i] ? widths[i] - used : 0;
        size_t before = table->kinds[i] == CELL_FIGURE ? spare : 0;
        spaces += before;
        if (length > 0) {
            buffer_printf(page->out, "%*s", (int)spaces, "");
            page_add_styled(page, row->styles[i], text, length);
            spaces = 0;
        }
        spaces += spare - before + GAP;
        row->cells[i] = text + length + strspn(text + length, " ");
        has_more |= *row->cells[i] != '\0';
    }
    buffer_add(page->out, "\n");
    return has_more;
}

static void write_text_row(Page *page, const Table *table, const size_t *widths, TableRow row) {
    while (write_line(page, table, widths, &row)) {
    }
}

static void write_text(Page *page, const Table *table, size_t *widths) {
    fit_widths(widths, table->column_count);
    TableRow header = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        header.cells[i] = table->titles[i];
        header.styles[i] = STYLE_FAINT;
    }
    write_text_row(page, table, widths, header);
    for (size_t i = 0; i < table->rows.count; i++) {
        write_text_row(page, table, widths, table->rows.items[i]);
    }
}

static void write_markdown_row(Page *page, const Table *table, const size_t *widths,
                               const char *const *cells) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (widths[i] > 0) {
            buffer_printf(page->out, "| %s ", cells[i]);
        }
    }
    buffer_add(page->out, "|\n");
}

static const char *markdown_cell(const Table *table, const TableRow *row, size_t column) {
    const char *text = row->cells[column] ? row->cells[column] : "";
    if (table->kinds[column] == CELL_NAME) {
        return page_markdown_cell_code(text);
    }
    bool stands_out = row->styles[column] == STYLE_BAD && *text;
    return document_printf(stands_out ? "**%s**" : "%s", page_markdown_text(text));
}

static void write_markdown(Page *page, const Table *table, const size_t *widths) {
    const char *cells[MAX_TABLE_COLUMNS];
    for (size_t i = 0; i < table->column_count; i++) {
        cells[i] = table->kinds[i] == CELL_FIGURE ? "---:" : "---";
    }
    write_markdown_row(page, table, widths, table->titles);
    write_markdown_row(page, table, widths, cells);
    for (size_t row = 0; row < table->rows.count; row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            cells[i] = markdown_cell(table, &table->rows.items[row], i);
        }
        write_markdown_row(page, table, widths, cells);
    }
}

void table_write(Page *page, const char *heading, const Table *table) {
    if (table->rows.count == 0) {
        return;
    }
    size_t widths[MAX_TABLE_COLUMNS] = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        widths[i] = natural_width(table, i);
    }
    page_heading(page, heading);
    if (page->form == PAGE_MARKDOWN) {
        write_markdown(page, table, widths);
    } else {
        write_text(page, table, widths);
    }
}
