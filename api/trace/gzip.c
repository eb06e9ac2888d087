#include "api/trace/gzip.h"

#include <inttypes.h>
#include <limits.h>

#define ZLIB_CONST
#include <zlib.h>

#include "api/base/phrases.h"

// Logs shrink 10 to 50 times, and gzip can reach 1,000.
enum { BLOCK_BYTES = 64 << 10, MAX_RATIO = 250, FREE_BYTES = 16 << 20, GZIP_WRAPPER = 16 };

// zlib takes another 40 KiB from malloc.
struct Gzip {
    z_stream stream;
    uint64_t most_bytes;
    uint64_t packed_bytes;
    uint64_t unpacked_bytes;
    bool has_ended; // another stream may follow
    unsigned char block[BLOCK_BYTES];
};

Gzip *gzip_open(uint64_t most_bytes, Allocator *allocator) {
    Gzip *gzip = allocator_alloc(allocator, sizeof *gzip);
    if (!gzip) {
        return NULL;
    }
    if (inflateInit2(&gzip->stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK) {
        allocator_free(allocator, gzip, sizeof *gzip);
        return NULL;
    }
    gzip->most_bytes = most_bytes;
    return gzip;
}

static bool check_size(const Gzip *gzip, Problem *problem) {
    if (gzip->unpacked_bytes > gzip->most_bytes) {
        return problem_set(problem, PROBLEM_TOO_LARGE, NULL,
                           "The trace unpacks to more than the limit of %" PRIu64
                           " GiB. Send a shorter period, or fewer columns.",
                           gzip->most_bytes >> 30);
    }
    if (gzip->unpacked_bytes > FREE_BYTES + MAX_RATIO * gzip->packed_bytes) {
        return problem_set(problem, PROBLEM_TOO_LARGE, NULL,
                           "The gzip file unpacks to more than %d times its size, which is the "
                           "limit. If it is a trace, unpack it" PHRASE_UNPACK_GZIP ".",
                           MAX_RATIO);
    }
    return true;
}

static bool inflate_some(Gzip *gzip, Slice *packed, Slice *block, Problem *problem) {
    z_stream *stream = &gzip->stream;
    if (gzip->has_ended && packed->length == 0) {
        return true;
    }
    if (gzip->has_ended) {
        inflateReset(stream);
    }
    uInt offered = packed->length < UINT_MAX ? (uInt)packed->length : UINT_MAX;
    stream->next_in = (const Bytef *)packed->text;
    stream->avail_in = offered;
    stream->next_out = gzip->block;
    stream->avail_out = BLOCK_BYTES;
    int status = inflate(stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) {
        return problem_out_of_memory(problem);
    }
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The gzip file is damaged. Copy it again, as binary." PHRASE_SEND_FILE);
    }
    gzip->has_ended = status == Z_STREAM_END;
    *packed = slice_after(*packed, offered - stream->avail_in);
    block->length = BLOCK_BYTES - stream->avail_out;
    gzip->packed_bytes += offered - stream->avail_in;
    gzip->unpacked_bytes += block->length;
    return check_size(gzip, problem);
}

bool gzip_next(Gzip *gzip, Slice *packed, Slice *block, Problem *problem) {
    *block = (Slice){(const char *)gzip->block, 0};
    do {
        if (!inflate_some(gzip, packed, block, problem)) {
            return false;
        }
    } while (block->length == 0 && packed->length > 0);
    return true;
}

bool gzip_finish(const Gzip *gzip, Problem *problem) {
    if (!gzip->has_ended) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The gzip file is cut short. Copy all of it, once it has been "
                           "written." PHRASE_SEND_FILE);
    }
    return true;
}

void gzip_close(Gzip *gzip, Allocator *allocator) {
    if (gzip) {
        inflateEnd(&gzip->stream);
        allocator_free(allocator, gzip, sizeof *gzip);
    }
}
