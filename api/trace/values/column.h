// One column of a trace: where it is, and how its cells become microseconds. A column remembers
// what its cells have shown, such as their unit and decimal mark, because one cell alone can be
// ambiguous. Reading a cell gives only an error code. The message is made later, if someone will
// read it.
#ifndef STEPPOOL_API_TRACE_VALUES_COLUMN_H
#define STEPPOOL_API_TRACE_VALUES_COLUMN_H

#include "api/trace/options.h"
#include "api/trace/tokenizers/row.h"

enum { COLUMN_NAME_SIZE = 100 };

#define SKIP_HINT(things) " Correct it, or pass {{skipBadRows=true}} to leave such " things " out."

// Why a cell cannot be read.
typedef enum {
    CELL_OK,
    CELL_EMPTY,
    CELL_NOT_A_TIME,
    CELL_UNKNOWN_DATE,
    CELL_NOT_IN_FORMAT,
    CELL_YEAR_LAST,
    CELL_NO_TIME_UNIT,
    CELL_OUT_OF_RANGE,
    CELL_FAR_FROM_OTHERS,
    CELL_NOT_A_DURATION,
    CELL_NO_DURATION_UNIT,
    CELL_THOUSANDS,
    CELL_NEGATIVE,
    CELL_TOO_LONG,
    CELL_TOTAL,
} CellError;

// How a column has used one decimal mark.
typedef struct {
    bool is_certain;         // as in 12,5
    uint64_t group_line;     // of the first cell like 1,234.5 or 1,234,567, or 0
    uint64_t ambiguous_line; // of the first cell like 1,234, or 0
    Decimal ambiguous;
} MarkUse;

// The last date that was parsed, if it was short enough to keep.
typedef struct {
    char text[sizeof "01/Mar/2024:10:00:00 +0100"];
    size_t length;
    int64_t micros;
} LastDate;

// Absent when zeroed.
typedef struct {
    bool present;
    size_t index;
    char name[COLUMN_NAME_SIZE]; // empty without a header
    Unit unit;                   // of bare numbers, if it is known beforehand
    Unit usual_unit;             // of bare numbers that are no Unix time
    DayOrder day_order;
    bool is_field; // of records, so it has no fixed position

    // What its cells have shown so far.
    Unit unit_used;
    MarkUse marks[MARK_COUNT];
    bool has_absolute_times; // dates, or Unix times known by their size
    bool has_rounded_times;  // like 1.70929E+12, which a spreadsheet shows and then saves
    bool has_exact_times;
    LastDate last_date;
} Column;

Column column_at(size_t index, Slice name);

// Empty if the column is absent.
static inline Slice column_cell(const Column *column, const Row *row) {
    return column->present ? row_cell(row, column->index) : slice_of("");
}

// Points the column at its field among a record's names. False if the record lacks it: the column
// then reads as empty.
bool column_follow(Column *column, const Row *names);

// The value of a record's field. Empty if it has none.
Slice record_value(const Record *record, const char *name);

// The index that a position from 1 stands for, if the text is one.
bool column_parse_position(Slice text, size_t *index);

// The first of a header's columns with this name, or an absent one.
Column column_find_by_name(const Row *row, Slice name);

// The same for what an option gives: a name or a position.
Column column_find(const Row *row, Slice given);

CellError column_read_time(Column *column, const Row *row, const TraceOptions *options,
                           int64_t *micros);
CellError column_read_duration(Column *column, const Row *row, int64_t *micros);

// Whether skipBadRows may skip it. If not, the whole column may be misread.
bool column_error_is_skippable(CellError error);

// Returns false.
bool column_explain(const Column *column, const Row *row, CellError error, Problem *problem);

// After the last row: refuses numbers that the rest of their column has left ambiguous.
bool column_check_numbers(const Column *column, char delimiter, Problem *problem);

#endif
