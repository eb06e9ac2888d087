// Parsed JSON whose tree lives in an arena, so that it counts against a budget and is freed at
// once. Never call json_decref on the tree, and build jansson values only within
// document_build.
#ifndef STEPPOOL_API_BASE_DOCUMENT_H
#define STEPPOOL_API_BASE_DOCUMENT_H

#include <jansson.h>

#include "api/base/problem.h"

enum { MAX_JSON_BYTES = 16 << 20 };

typedef struct Chunk Chunk;

// Empty when zeroed but for its allocator. Belongs to one thread at a time.
typedef struct {
    Allocator *allocator;
    json_t *root; // every number in it is a real
    Chunk *chunks;
    size_t free_bytes; // at the end of the newest chunk
    size_t total_bytes;
} Document;

// Call once, before any thread starts.
void document_init_library(void);

// Takes any JSON value, after an optional byte-order mark. Blank text and null are both {}.
bool document_parse(Document *document, const char *bytes, size_t length, Problem *problem);

// Calls `build`, during which jansson's values and document_scratch's memory come from this
// document. When memory runs out, `build` is left by a jump and this sets the problem, so `build`
// checks no allocation, and must own nothing else while it allocates. Returns what `build` did.
bool document_build(Document *document, bool (*build)(void *context), void *context,
                    Problem *problem);

// For use within document_build. It never returns NULL, and what it gives is freed with the
// document.
Allocator *document_scratch(void);

// For use within document_build: text that lives in the document.
PRINTF_LIKE(1) const char *document_printf(const char *format, ...);

// Sets the problem of an input that is over this limit, and returns false.
bool document_refuse_size(uint64_t limit_bytes, Problem *problem);

// Frees the tree. The document can be used again.
void document_free(Document *document);

#endif
