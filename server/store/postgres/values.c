#include "server/store/postgres/values.h"

#include <inttypes.h>
#include <stdio.h>

const char *decimal_in(char buffer[DECIMAL_SIZE], int64_t number) {
    snprintf(buffer, DECIMAL_SIZE, "%" PRId64, number);
    return buffer;
}

void array_literal_add(Text *array, const char *element) {
    text_add(array, array->length == 0 ? "{\"" : ",\"");
    for (; *element; element++) {
        if (*element == '"' || *element == '\\') {
            text_add(array, "\\");
        }
        text_add_bytes(array, element, 1);
    }
    text_add(array, "\"");
}

const char *array_literal_end(Text *array) {
    text_add(array, array->length == 0 ? "{}" : "}");
    return text_string(array);
}
