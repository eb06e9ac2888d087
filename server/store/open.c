#include "server/store/open.h"

#include "server/log.h"
#include "server/store/sqlite/store.h"

Store *store_open(const char *location) {
    // Messages about a file name it, which must not happen to a mistyped connection string.
    if (strstr(location, "://") || strstr(location, "password=")) {
        log_error("--data must be the path of a file, or a URL that begins with postgresql://");
        return NULL;
    }
    return sqlite_store_open(location);
}
