// A disk that fails on demand, put under SQLite as its default VFS. It watches the scratch data
// file and its log, and remembers what each held when it was last synced.
#ifndef STEPPOOL_TESTS_SERVER_STORE_FAULTY_DISK_H
#define STEPPOOL_TESTS_SERVER_STORE_FAULTY_DISK_H

#include <stdbool.h>

typedef enum {
    DISK_WORKS,
    DISK_FAILS_ONCE, // one write, truncation or sync
    DISK_FILLS_UP,   // every write from then on, each of them half done
    DISK_CANNOT_SYNC,
    DISK_DIES, // everything from then on
    DISK_FAULT_COUNT,
} DiskFault;

void faulty_disk_install(void);

// The fault begins after this many more writes, truncations and syncs.
void faulty_disk_plan(DiskFault fault, int operations_before);
bool faulty_disk_has_failed(void);

// What a crash may keep of the writes that were never synced.
typedef enum {
    CRASH_KEEPS_NOTHING = 0,
    CRASH_KEEPS_FILE = 1,
    CRASH_KEEPS_LOG = 2,
    CRASH_KEEPS_BOTH = 3, // only the process died
} CrashKeeps;

// Makes a copy of the files as a crash would leave them now, and returns its path.
const char *faulty_disk_crash_image(CrashKeeps keeps);

#endif
