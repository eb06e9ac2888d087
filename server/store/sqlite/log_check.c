// The layout is in section 4 of https://www.sqlite.org/fileformat.html.
#include "server/store/sqlite/log_check.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>

#include "server/store/sqlite/format.h"

// Numbers in both headers are big-endian.
typedef struct {
    uint32_t magic, version, page_bytes, sequence;
    uint32_t salts[2];
    uint32_t checksum[2];
} LogHeader;

typedef struct {
    uint32_t page_number;
    uint32_t pages_after_commit; // 0 unless the frame ends a commit
    uint32_t salts[2];           // those of the header, unless the frame is from an earlier log
    uint32_t checksum[2];        // goes on from that of the frame before
    uint32_t page[FORMAT_PAGE_BYTES / sizeof(uint32_t)];
} Frame;

typedef struct {
    uint32_t first, second;
} Checksum;

static Checksum checksum_add(Checksum sum, const uint32_t *words, size_t bytes, bool big_endian) {
    for (size_t i = 0; i < bytes / sizeof *words; i += 2) {
        sum.first += (big_endian ? be32toh(words[i]) : le32toh(words[i])) + sum.second;
        sum.second += (big_endian ? be32toh(words[i + 1]) : le32toh(words[i + 1])) + sum.first;
    }
    return sum;
}

static Checksum checksum_stored(const uint32_t stored[2]) {
    return (Checksum){be32toh(stored[0]), be32toh(stored[1])};
}

static bool checksum_is(Checksum sum, const uint32_t stored[2]) {
    return sum.first == be32toh(stored[0]) && sum.second == be32toh(stored[1]);
}

static bool header_is_intact(const LogHeader *header, bool big_endian) {
    uint32_t words[offsetof(LogHeader, checksum) / sizeof(uint32_t)];
    memcpy(words, header, sizeof words);
    return checksum_is(checksum_add((Checksum){0}, words, sizeof words, big_endian),
                       header->checksum);
}

static bool frame_follows(const Frame *frame, Checksum before, bool big_endian) {
    const uint32_t words[] = {frame->page_number, frame->pages_after_commit};
    Checksum sum = checksum_add(before, words, sizeof words, big_endian);
    return checksum_is(checksum_add(sum, frame->page, sizeof frame->page, big_endian),
                       frame->checksum);
}

// A transaction begins only when the one before has been synced. So the proof is a commit's last
// frame, at or after the damage, with a frame that goes on from it.
static bool scan(FILE *log, int64_t *intact_bytes) {
    LogHeader header;
    if (fread(&header, sizeof header, 1, log) != 1) {
        return false;
    }
    bool big_endian = be32toh(header.magic) & 1;
    bool is_damaged = !header_is_intact(&header, big_endian);
    if (!is_damaged && be32toh(header.page_bytes) != FORMAT_PAGE_BYTES) {
        return false;
    }
    *intact_bytes = is_damaged ? 0 : (int64_t)sizeof header;
    Checksum before = checksum_stored(header.checksum);
    bool is_after_commit = false;
    Frame frame;
    for (bool is_first = true; fread(&frame, sizeof frame, 1, log) == 1; is_first = false) {
        if (is_first && is_damaged) {
            memcpy(header.salts, frame.salts, sizeof header.salts);
        }
        bool is_intact = memcmp(frame.salts, header.salts, sizeof frame.salts) == 0 &&
                         frame_follows(&frame, before, big_endian);
        if (is_damaged && is_after_commit && is_intact) {
            return true;
        }
        is_damaged |= !is_intact;
        *intact_bytes += is_damaged ? 0 : (int64_t)sizeof frame;
        is_after_commit = frame.pages_after_commit != 0;
        before = checksum_stored(frame.checksum);
    }
    return false;
}

bool log_check_hides_commits(const char *log_path, int64_t *intact_bytes) {
    FILE *log = fopen(log_path, "re");
    if (!log) {
        return false;
    }
    bool hides_commits = scan(log, intact_bytes);
    fclose(log);
    return hides_commits;
}
