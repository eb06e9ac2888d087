// A small disk that the data file and its log share, imitated inside this process: it replaces the
// calls that take or report space. However the store fills it, deleting must make it work again.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/base/allocator.h"
#include "core/base/minmax.h"
#include "server/store/open.h"
#include "tests/server/store/fixture.h"
#include "tests/support/suite.h"

enum { BLOCK_BYTES = 4096, DISK_BLOCKS = 384, EXECUTORS = 4, MOST_PROBES = 50 };

static struct {
    int64_t blocks;
    int64_t reserved_bytes; // for the data file, perhaps past its end
} disk;

static Store *store;
static int64_t versions[EXECUTORS];
static const char *const IDS[EXECUTORS] = {"kept", "old1", "old2", "old3"};

static int64_t blocks_for(int64_t bytes) {
    return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
}

static struct stat status_of(const char *suffix) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", scratch_data_path(), suffix);
    struct stat status = {0};
    stat(path, &status);
    return status;
}

static int64_t data_blocks(void) {
    return blocks_for(max_of(status_of("").st_size, disk.reserved_bytes));
}

static int64_t log_blocks(void) {
    return blocks_for(status_of("-wal").st_size);
}

static int64_t free_blocks(void) {
    return disk.blocks - data_blocks() - log_blocks();
}

static bool has_room(int descriptor, int64_t end) {
    struct stat status;
    fstat(descriptor, &status);
    int64_t held = status.st_ino == status_of("").st_ino ? data_blocks() : log_blocks();
    if (blocks_for(end) - held > free_blocks()) {
        errno = ENOSPC;
        return false;
    }
    return true;
}

static ssize_t write_if_room(int descriptor, const void *bytes, size_t size, off_t offset) {
    bool fits = has_room(descriptor, offset + (off_t)size);
    return fits ? pwrite(descriptor, bytes, size, offset) : -1;
}

// The store's calls link to these two, in place of libc's.

int fallocate(int fd, int mode, off_t offset, off_t len) {
    (void)mode;
    if (!has_room(fd, offset + len)) {
        return -1;
    }
    disk.reserved_bytes = max_of(disk.reserved_bytes, offset + len);
    return 0;
}

int fstatvfs(int fildes, struct statvfs *buf) {
    (void)fildes;
    *buf = (struct statvfs){.f_frsize = BLOCK_BYTES,
                            .f_blocks = (fsblkcnt_t)disk.blocks,
                            .f_bavail = (fsblkcnt_t)free_blocks()};
    return 0;
}

// Which of the two SQLite calls depends on how it was built.
static void replace_writes(sqlite3_syscall_ptr replacement) {
    sqlite3_vfs *vfs = sqlite3_vfs_find("unix");
    vfs->xSetSystemCall(vfs, "pwrite", replacement);
    vfs->xSetSystemCall(vfs, "pwrite64", replacement);
}

static void set_up(void) {
    disk.blocks = DISK_BLOCKS;
    disk.reserved_bytes = 0;
    replace_writes((sqlite3_syscall_ptr)write_if_room);
    store = store_open(scratch_data_path());
    for (int i = 0; i < EXECUTORS; i++) {
        ck_assert_int_eq(stored_create(store, IDS[i], i + 1), STORE_OK);
        versions[i] = 0;
    }
}

static void tear_down(void) {
    store->close(store);
    replace_writes(NULL);
}

static void restart(void) {
    store->close(store);
    store = store_open(scratch_data_path());
    ck_assert_ptr_nonnull(store);
}

static Revision revision_of(int index) {
    return (Revision){IDS[index], index + 1, versions[index]};
}

typedef struct {
    size_t rows;
    int padding;
} Size;

static bool append(int index, Size size) {
    StoreStatus status = stored_append_rows(store, revision_of(index), size.rows, size.padding);
    versions[index] += status == STORE_OK ? (int64_t)size.rows : 0;
    return status == STORE_OK;
}

static bool recovers(void) {
    for (int i = 0; i < MOST_PROBES && !store->is_healthy(store); i++) {
        store->probe(store);
    }
    return store->is_healthy(store);
}

// A change may fail only because the log is full, so each gets a second try after the probes.
static void fill(Size size) {
    for (int turn = 0;; turn++) {
        int index = turn % EXECUTORS;
        if (!append(index, size) && !(recovers() && append(index, size))) {
            return;
        }
    }
}

static void check_versions(void) {
    for (int i = 0; i < EXECUTORS; i++) {
        ck_assert_int_eq(stored_version(store, IDS[i]), versions[i]);
    }
}

static void delete_old_ones(void) {
    ck_assert_int_eq(store->remove(store, revision_of(1)), STORE_OK);
    StoredIds removed = stored_ids();
    ck_assert_int_eq(store->remove_prefix(store, "old", &removed.visitor), STORE_OK);
    ck_assert_str_eq(removed.text, "old2 old3 ");
    versions[1] = versions[2] = versions[3] = -1;
}

// The smallest go to the table of pending appends.
static const Size SIZES[] = {{1, 450}, {1, 3000}, {20, 3000}};

START_TEST(deleting_rescues_a_disk_that_the_store_has_filled) {
    Size size = SIZES[_i / 2];
    fill(size);
    ck_assert_int_lt(free_blocks(), DISK_BLOCKS / 10);
    if (_i % 2) {
        restart();
        ck_assert_int_eq(scratch_log_count("KEEP"), 0);
    }
    check_versions();
    delete_old_ones();
    ck_assert(recovers());
    for (int i = 0; i < 3; i++) {
        ck_assert(append(0, size) || (recovers() && append(0, size)));
    }
    restart();
    check_versions();
}

START_TEST(deleting_rescues_a_disk_that_another_program_has_filled) {
    for (int i = 0; i < EXECUTORS; i++) {
        ck_assert(append(i, SIZES[2]));
    }
    disk.blocks -= free_blocks();
    ck_assert(!append(0, SIZES[2]));
    delete_old_ones();
    ck_assert(recovers());
    ck_assert(append(0, SIZES[2]));
    restart();
    check_versions();
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("full disk", &tests);
    tcase_add_checked_fixture(tests, scratch_set_up, scratch_tear_down);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, deleting_rescues_a_disk_that_the_store_has_filled, 0,
                        2 * COUNT_OF(SIZES));
    tcase_add_test(tests, deleting_rescues_a_disk_that_another_program_has_filled);
    return suite;
}
