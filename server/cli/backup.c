// `steppool backup`.
#include "server/store/sqlite/backup.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#include "server/cli/dispatch.h"
#include "server/cli/terminal.h"
#include "server/store/open.h"

static int report(const char *copy, const BackupResult *result) {
    Allocator system = allocator_system();
    Buffer out = {.allocator = &system};
    buffer_printf(&out, "Backed up %" PRId64 " executor%s to ", result->executors,
                  result->executors == 1 ? "" : "s");
    terminal_add_clean(&out, copy, strlen(copy));
    buffer_printf(&out, " (%" PRId64 " KiB).\n", result->bytes / 1024);
    bool is_printed = terminal_print(&out);
    buffer_free(&out);
    return is_printed ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

static int run_backup(const Invocation *invocation) {
    const char *file = invocation->operands[0];
    const char *copy = invocation->operands[1];
    if (store_is_like_connection_string(file) || store_is_like_connection_string(copy)) {
        terminal_complain("backup takes two files, and no URL. For PostgreSQL, use pg_dump.");
        return EXIT_BAD_INPUT;
    }
    if (strcmp(file, "-") == 0 || strcmp(copy, "-") == 0) {
        terminal_complain("backup takes two files, and cannot use standard input or output.");
        return EXIT_BAD_INPUT;
    }
    signal(SIGXFSZ, SIG_IGN); // a limit on file size is an error to report
    BackupResult result;
    if (!backup_make(file, copy, &result)) {
        terminal_complain("%s", result.failure);
        return EXIT_BAD_INPUT;
    }
    return report(copy, &result);
}

const Subcommand SUBCOMMAND_BACKUP = {
    .name = "backup",
    .operands = "FILE COPY",
    .min_operands = 2,
    .max_operands = 2,
    .purpose = "Copy a server's data file, even while the server runs",
    .description =
        "Copies the SQLite data file FILE to COPY, with every change that was acknowledged before "
        "it began. The copy is checked, and then replaces an earlier backup in one step. On any "
        "failure the exit status is 2, and the earlier backup stays. To restore, stop the server, "
        "delete FILE, FILE-wal and FILE-shm, and copy COPY to FILE.",
    .example = "steppool backup steppool.db backup.db",
    .run = run_backup,
};
