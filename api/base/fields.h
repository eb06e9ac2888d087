// Handlers declare their fields, and this reads them from a JSON object, a query or a path. So
// every error names its field, and a field that nobody declared is an error too.
#ifndef STEPPOOL_API_BASE_FIELDS_H
#define STEPPOOL_API_BASE_FIELDS_H

#include <jansson.h>

#include "api/base/problem.h"

#define MAX_EXACT_INTEGER 9007199254740991.0

// For a number whose real limits are checked, and explained, later.
#define ANY_SIZE .min = -MAX_EXACT_INTEGER, .max = MAX_EXACT_INTEGER

typedef enum {
    FIELD_INTEGER, // from `min` to `max`
    FIELD_NUMBER,  // from `min` to `max`
    FIELD_BOOLEAN,
    FIELD_CHOICE, // one of `choices`, in any letter case
    FIELD_NAME,
    FIELD_TEXT,
    FIELD_ARRAY,
    FIELD_OBJECT,
    FIELD_ANY, // the handler reads the JSON value itself
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    bool required;
    double min;
    double max;
    const char *const *choices; // ends with NULL
} Field;

typedef struct {
    const Field *items;
    size_t count;
} Fields;

#define FIELDS(array)                                                                              \
    { array, COUNT_OF(array) }

// Zero unless given. Text and JSON are borrowed from what was read.
typedef struct {
    bool given;
    union {
        int64_t integer;
        double number;
        bool boolean;
        int choice;
        const char *text;
        json_t *json;
    };
} Value;

// An option by name, as text: a decoded query parameter, or a flag under the same name.
typedef struct {
    const char *name;
    const char *value;
} Parameter;

enum { MAX_QUERY_PARAMETERS = 32 };

// Options by name, from a query string or from flags. At most MAX_QUERY_PARAMETERS, borrowed.
typedef struct {
    const Parameter *items;
    size_t count;
} Parameters;

// `values` has a place for each field, in the same order. A null counts as absent.
bool fields_read_object(json_t *object, Fields fields, Value *values, Problem *problem);
bool fields_read_parameters(const Parameter *parameters, size_t count, Fields fields, Value *values,
                            Problem *problem);

// One value, from JSON (where NULL is absent) or from text.
bool field_read_json(json_t *json, const Field *field, Value *value, Problem *problem);
bool field_read_text(const char *text, const Field *field, Value *value, Problem *problem);

static inline int64_t value_integer_or(Value value, int64_t fallback) {
    return value.given ? value.integer : fallback;
}

#endif
