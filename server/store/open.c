#include "server/store/open.h"

#include "server/log.h"
#include "server/store/postgres/store.h"
#include "server/store/sqlite/store.h"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool store_is_like_connection_string(const char *location) {
    return strstr(location, "://") || strstr(location, "password=") ||
           (strncasecmp(location, "postgres", strlen("postgres")) == 0 && strchr(location, '@'));
}

Store *store_open(const char *location) {
    if (starts_with(location, "postgresql://") || starts_with(location, "postgres://")) {
        return postgres_store_open(location);
    }
    if (store_is_like_connection_string(location)) {
        log_error("--data must be the path of a file, or a URL that begins with postgresql://");
        return NULL;
    }
    if (strcmp(location, ":memory:") == 0) {
        log_error("--data takes no :memory:; to keep nothing, leave --data out");
        return NULL;
    }
    return sqlite_store_open(location);
}
