#include "api/base/document.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <setjmp.h>

#include "api/base/phrases.h"

// A tree can take 79 times its text. The largest that a valid request needs is below this.
#define MAX_TREE_BYTES ((size_t)384 << 20)

enum { FIRST_CHUNK_BYTES = 1000, MAX_CHUNK_BYTES = 60000, ALIGNMENT = 8 };

struct Chunk {
    Chunk *older;
    size_t size;
    char bytes[];
};

typedef struct {
    Document *document;
    jmp_buf escape;
} Parse;

// jansson's allocation hook takes no context.
static _Thread_local Parse *current_parse;

static bool add_chunk(Document *document, size_t needed) {
    size_t size = document->total_bytes + FIRST_CHUNK_BYTES;
    size = size < MAX_CHUNK_BYTES ? size : MAX_CHUNK_BYTES;
    size = size > needed ? size : needed;
    document->total_bytes += size;
    Allocator *allocator = document->allocator;
    if (document->total_bytes > MAX_TREE_BYTES) {
        return false;
    }
    Chunk *chunk = allocator->resize(allocator, NULL, 0, sizeof *chunk + size);
    if (!chunk) {
        return false;
    }
    chunk->older = document->chunks;
    chunk->size = size;
    document->chunks = chunk;
    document->free_bytes = size;
    return true;
}

// jansson's lexer ignores some failed allocations and then fails its own assertions, so a failure
// jumps out of it instead. Nothing leaks, because the arena owns everything.
static void *arena_malloc(size_t size) {
    Document *document = current_parse->document;
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > document->free_bytes && !add_chunk(document, size)) {
        longjmp(current_parse->escape, 1);
    }
    char *block = document->chunks->bytes + document->chunks->size - document->free_bytes;
    document->free_bytes -= size;
    return block;
}

static void arena_free(void *block) {
    (void)block;
}

void document_init_library(void) {
    json_object_seed(0);
    json_set_alloc_funcs(arena_malloc, arena_free);
}

static bool explain_syntax(const json_error_t *error, const char *bytes, Problem *problem) {
    const char *hint = "";
    if (bytes[0] == '@') {
        hint = " To send a file with curl, use --data-binary @FILE.";
    } else if (bytes[0] == '\'') {
        hint = " The single quotes reached the server; cmd.exe needs double quotes instead.";
    }
    return problem_set(problem, PROBLEM_MALFORMED, NULL,
                       PHRASE_THE_INPUT " is not valid JSON at line %d, column %d: %s.%s",
                       error->line, error->column, error->text, hint);
}

static bool explain_exhaustion(const Document *document, Problem *problem) {
    if (document->total_bytes <= MAX_TREE_BYTES) {
        return problem_out_of_memory(problem);
    }
    return problem_set(problem, PROBLEM_TOO_LARGE, NULL,
                       PHRASE_THE_INPUT " holds more JSON values than any request can use.");
}

static bool call_build(Parse *parse, bool (*build)(void *context), void *context,
                       Problem *problem) {
    if (setjmp(parse->escape) != 0) {
        return explain_exhaustion(parse->document, problem);
    }
    return build(context);
}

bool document_build(Document *document, bool (*build)(void *context), void *context,
                    Problem *problem) {
    assert(document->allocator);
    Parse *outer = current_parse;
    Parse parse = {.document = document};
    current_parse = &parse;
    bool is_built = call_build(&parse, build, context, problem);
    current_parse = outer;
    return is_built;
}

static void *resize_scratch(Allocator *self, void *block, size_t old_size, size_t new_size) {
    (void)self;
    if (new_size <= old_size) {
        return new_size > 0 ? block : NULL;
    }
    void *larger = arena_malloc(new_size);
    return block ? memcpy(larger, block, old_size) : larger;
}

Allocator *document_scratch(void) {
    static Allocator scratch = {resize_scratch};
    assert(current_parse);
    return &scratch;
}

const char *document_printf(const char *format, ...) {
    Buffer text = {.allocator = document_scratch()};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return buffer_string(&text);
}

static bool is_blank(const char *bytes, size_t length) {
    while (length > 0 && isspace((unsigned char)bytes[length - 1])) {
        length--;
    }
    return length == 0;
}

typedef struct {
    const char *bytes;
    size_t length;
    Problem *problem;
} Input;

// Many clients send null where they mean no body.
static bool load(void *context) {
    const Input *input = context;
    // As reals, 3.0 equals 3, and a number that is too large is an error in its field.
    size_t flags =
        JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    json_error_t error;
    json_t *root = NULL;
    if (!is_blank(input->bytes, input->length)) {
        root = json_loadb(input->bytes, input->length, flags, &error);
        if (!root) {
            return explain_syntax(&error, input->bytes, input->problem);
        }
    }
    current_parse->document->root = root && !json_is_null(root) ? root : json_object();
    return true;
}

// jansson would accept a NUL after a number.
static bool check_no_nul(const char *bytes, size_t length, Problem *problem) {
    const char *nul = length > 0 ? memchr(bytes, '\0', length) : NULL;
    if (!nul) {
        return true;
    }
    int line = 1;
    int column = 1;
    for (; bytes < nul; bytes++) {
        line += *bytes == '\n';
        column = *bytes == '\n' ? 1 : column + 1;
    }
    return problem_set(problem, PROBLEM_MALFORMED, NULL,
                       PHRASE_THE_INPUT
                       " has a NUL byte at line %d, column %d. It must be JSON in UTF-8, not "
                       "UTF-16 or compressed.",
                       line, column);
}

bool document_parse(Document *document, const char *bytes, size_t length, Problem *problem) {
    assert(document->allocator);
    size_t mark_length = byte_order_mark_length(bytes, length);
    if (mark_length > 0) {
        bytes += mark_length;
        length -= mark_length;
    }
    if (!check_no_nul(bytes, length, problem)) {
        document_free(document);
        return false;
    }
    bool parsed = document_build(document, load, &(Input){bytes, length, problem}, problem);
    if (!parsed) {
        document_free(document);
    }
    return parsed;
}

bool document_refuse_size(uint64_t limit_bytes, Problem *problem) {
    return problem_set(problem, PROBLEM_TOO_LARGE, NULL,
                       PHRASE_THE_INPUT " is over the limit of %" PRIu64 " MiB.",
                       limit_bytes >> 20);
}

void document_free(Document *document) {
    for (Chunk *chunk = document->chunks, *older; chunk; chunk = older) {
        older = chunk->older;
        allocator_free(document->allocator, chunk, sizeof *chunk + chunk->size);
    }
    *document = (Document){.allocator = document->allocator};
}
