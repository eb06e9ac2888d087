// A table on a page. A column appears when a cell first names it, and one that has only empty or
// faint cells is left out. In text, cells are wrapped until the table fits. Use it within
// document_build.
#ifndef STEPPOOL_SERVER_CLI_REPORT_TABLE_H
#define STEPPOOL_SERVER_CLI_REPORT_TABLE_H

#include "server/cli/report/page.h"

enum { MAX_TABLE_COLUMNS = 12 };

typedef enum {
    CELL_WORDS,
    CELL_NAME,   // code in Markdown
    CELL_FIGURE, // aligned to the right
} CellKind;

typedef struct {
    const char *cells[MAX_TABLE_COLUMNS];
    Style styles[MAX_TABLE_COLUMNS];
} TableRow;

// Empty when zeroed. It borrows the titles.
typedef struct {
    const char *titles[MAX_TABLE_COLUMNS];
    CellKind kinds[MAX_TABLE_COLUMNS];
    size_t column_count;
    ARRAY(TableRow) rows;
} Table;

void table_add_row(Table *table);

// These fill a cell of the last row, and copy the text, which may be NULL.
void table_set(Table *table, const char *title, CellKind kind, Style style, const char *text);

static inline void table_set_name(Table *table, const char *title, const char *text) {
    table_set(table, title, CELL_NAME, STYLE_NONE, text);
}

static inline void table_set_words(Table *table, const char *title, const char *text) {
    table_set(table, title, CELL_WORDS, STYLE_NONE, text);
}

static inline void table_set_figure(Table *table, const char *title, const char *text) {
    table_set(table, title, CELL_FIGURE, STYLE_NONE, text);
}

// Writes the heading and the table, or nothing if there are no rows.
void table_write(Page *page, const char *heading, const Table *table);

#endif
