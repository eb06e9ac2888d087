#include "server/store/postgres/values.h"

#include <inttypes.h>
#include <stdio.h>

const char *decimal_in(char buffer[DECIMAL_SIZE], int64_t number) {
    snprintf(buffer, DECIMAL_SIZE, "%" PRId64, number);
    return buffer;
}

void array_literal_add(Buffer *array, const char *element) {
    buffer_add(array, array->length == 0 ? "{\"" : ",\"");
    for (; *element; element++) {
        if (*element == '"' || *element == '\\') {
            buffer_add(array, "\\");
        }
        buffer_add_bytes(array, element, 1);
    }
    buffer_add(array, "\"");
}

const char *array_literal_end(Buffer *array) {
    buffer_add(array, array->length == 0 ? "{}" : "}");
    return buffer_string(array);
}
