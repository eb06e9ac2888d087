// Parameters in the text forms that PostgreSQL reads.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_VALUES_H
#define STEPPOOL_SERVER_STORE_POSTGRES_VALUES_H

#include "api/base/buffer.h"

enum { DECIMAL_SIZE = 24 };

const char *decimal_in(char buffer[DECIMAL_SIZE], int64_t number);

// The text lasts until the end of the enclosing block.
#define DECIMAL(number) decimal_in((char[DECIMAL_SIZE]){0}, number)

// An array begins as an empty text.
void array_literal_add(Buffer *array, const char *element);
// Ends the array. NULL means no memory.
const char *array_literal_end(Buffer *array);

#endif
