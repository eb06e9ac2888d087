// The server's flags, and the environment behind them.
#ifndef STEPPOOL_SERVER_CLI_OPTIONS_H
#define STEPPOOL_SERVER_CLI_OPTIONS_H

#include "api/routes/service.h"

enum { MAX_CORS_ORIGINS = 32, ORIGIN_SIZE = 256 };

typedef struct {
    char items[MAX_CORS_ORIGINS][ORIGIN_SIZE];
    size_t count;
} Origins;

// Strings are borrowed from the arguments or the environment, and NULL when not given.
typedef struct {
    const char *host;
    int64_t port;
    const char *data;
    const char *token_file;
    const char *read_token_file;
    bool no_auth;
    Origins cors_origins;
    Limits limits;
    int64_t max_connections;
    int64_t timeout_seconds;
    int64_t http_threads; // 0 to suit the machine
    bool access_log;
    bool wants_version;
    bool wants_help;
} Options;

// Returns false after saying why on standard error.
bool options_read(Options *options, int argc, char **argv);

// Reads a value of --max-memory, where NULL is the default. It says nothing if that fails.
bool options_read_max_memory(const char *text, int64_t *bytes);

typedef struct {
    char label[64];
    const char *value_name;
    char help[256];
} OptionHelp;

// Returns false past the last flag.
bool options_describe(size_t index, OptionHelp *option);

#endif
