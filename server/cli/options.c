#include "server/cli/options.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef enum { FLAG_TEXT, FLAG_COUNT, FLAG_BYTES, FLAG_ORIGINS, FLAG_SWITCH, FLAG_ACTION } FlagKind;

typedef struct {
    const char *name;
    const char *value_name;
    FlagKind kind;
    size_t offset;
    const char *help;
    const char *fallback;
    int64_t min;
    int64_t max;
} Flag;

#define AT(member) offsetof(Options, member)

static const Flag FLAGS[] = {
    {"host", "HOST", FLAG_TEXT, AT(host), "Address to listen on", .fallback = "127.0.0.1"},
    {"port", "PORT", FLAG_COUNT, AT(port), "Port; 0 picks a free one", "8080", 0, UINT16_MAX},
    {"data", "FILE|URL", FLAG_TEXT, AT(data),
     .help = "A SQLite file or postgresql:// URL; without it nothing is kept"},
    {"token-file", "FILE", FLAG_TEXT, AT(token_file),
     .help = "Bearer token for full access (or STEPPOOL_TOKEN)"},
    {"read-token-file", "FILE", FLAG_TEXT, AT(read_token_file),
     .help = "Bearer token for GET only (or STEPPOOL_READ_TOKEN)"},
    {"no-auth", "", FLAG_SWITCH, AT(no_auth), .help = "Serve beyond loopback with no token"},
    {"cors-origin", "ORIGIN", FLAG_ORIGINS, AT(cors_origins),
     .help = "An origin whose pages may call the API; repeatable"},
    {"max-executors", "N", FLAG_COUNT, AT(limits.max_executors), "Most executors", "100000", 1,
     INT32_MAX},
    {"max-memory", "SIZE", FLAG_BYTES, AT(limits.max_memory_bytes),
     "Memory for executors, requests and simulations", "2G", 1 << 20, INT64_C(1) << 46},
    {"max-connections", "N", FLAG_COUNT, AT(max_connections), "Most open connections", "16384", 1,
     1000000},
    {"max-waiters", "N", FLAG_COUNT, AT(limits.max_waiters), "Most long polls and event streams",
     "10000", 0, 1000000},
    {"timeout", "SECONDS", FLAG_COUNT, AT(timeout_seconds),
     "Drop a client that is silent or stalled this long", "30", 1, 86400},
    {"idle-ttl", "SECONDS", FLAG_COUNT, AT(limits.idle_ttl_seconds),
     "Delete executors untouched this long; 0 is never", "0", 0, INT32_MAX},
    {"http-threads", "N", FLAG_COUNT, AT(http_threads),
     "Threads for connections; 0 is half the cores, up to 8", "0", 0, 64},
    {"access-log", "", FLAG_SWITCH, AT(access_log), .help = "Log every request"},
    {"version", "", FLAG_ACTION, AT(wants_version), .help = "Print the version"},
    {"help", "", FLAG_ACTION, AT(wants_help), .help = "Print this"},
};

enum { LABEL_SIZE = 64 };

PRINTF_LIKE(1) static bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("steppool: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nTry 'steppool --help'.\n", stderr);
    va_end(arguments);
    return false;
}

// The factor that a suffix such as M, MB or MiB stands for, or 0.
static int64_t unit_of(const char *suffix) {
    static const char PREFIXES[] = "KMGT";
    const char *prefix = *suffix ? strchr(PREFIXES, toupper((unsigned char)*suffix)) : NULL;
    const char *rest = prefix ? suffix + 1 : suffix;
    bool is_known =
        !*rest || !strcasecmp(rest, "B") || !strcasecmp(rest, "iB") || !strcasecmp(rest, "i");
    return is_known ? INT64_C(1) << (prefix ? 10 * (prefix - PREFIXES + 1) : 0) : 0;
}

// The plain decimal that the text begins with, or NAN. strtod alone would also take signs,
// exponents and hexadecimal.
static double leading_decimal(const char *text, char **rest) {
    double value = strtod(text, rest);
    return *rest > text && *rest == text + strspn(text, "0123456789.") ? value : NAN;
}

static bool is_within(const Flag *flag, double value) {
    return value >= (double)flag->min && value <= (double)flag->max;
}

static bool set_count(const Flag *flag, const char *label, const char *text, int64_t *count) {
    char *rest;
    double value = leading_decimal(text, &rest);
    if (*rest || !is_within(flag, value) || value != floor(value)) {
        return complain("%s must be a whole number from %" PRId64 " to %" PRId64 "; got '%s'",
                        label, flag->min, flag->max, text);
    }
    *count = (int64_t)value;
    return true;
}

static bool parse_size(const Flag *flag, const char *text, int64_t *bytes) {
    char *suffix;
    double value = leading_decimal(text, &suffix);
    value *= (double)unit_of(suffix);
    if (!is_within(flag, value)) {
        return false;
    }
    *bytes = (int64_t)value;
    return true;
}

static bool set_size(const Flag *flag, const char *label, const char *text, int64_t *bytes) {
    if (!parse_size(flag, text, bytes)) {
        return complain("%s must be a size from %" PRId64 "M to %" PRId64
                        "T, such as 512M or 2G; got '%s'",
                        label, flag->min >> 20, flag->max >> 40, text);
    }
    return true;
}

static bool set_switch(const char *label, const char *text, bool *is_on) {
    static const char *const WORDS[] = {"false", "true", "0", "1", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strcasecmp(text, WORDS[i]) == 0) {
            *is_on = i % 2 == 1;
            return true;
        }
    }
    return complain("%s must be true or false; got '%s'", label, text);
}

// Only the form that a browser sends could ever match: a host, and perhaps a port in plain digits.
static bool is_authority(const char *text) {
    const char *rest = text + strcspn(text, text[0] == '[' ? "]" : ":");
    rest += *rest == ']';
    if (rest == text || strpbrk(text, "/*?#@\"'")) {
        return false;
    }
    if (*rest != ':') {
        return *rest == '\0';
    }
    char *end;
    return rest[1] >= '1' && rest[1] <= '9' && strtol(rest + 1, &end, 10) <= UINT16_MAX && !*end;
}

// As a browser sends it: no path, and no port where that is the scheme's own.
static bool add_origin(const char *label, const char *text, size_t length, Origins *origins) {
    if (origins->count == MAX_CORS_ORIGINS || length >= ORIGIN_SIZE) {
        return complain("%s takes at most %d origins, each under %d bytes", label, MAX_CORS_ORIGINS,
                        ORIGIN_SIZE);
    }
    char *origin = origins->items[origins->count++];
    snprintf(origin, ORIGIN_SIZE, "%.*s", (int)length - (text[length - 1] == '/'), text);
    const char *scheme_end = strstr(origin, "://");
    if (!scheme_end || !isalpha((unsigned char)origin[0]) || !is_authority(scheme_end + 3)) {
        return complain("%s must be one exact origin, such as http://localhost:3000; got '%.*s'",
                        label, (int)length, text);
    }
    char *port = strrchr(origin, ':');
    if (strcmp(port, strncasecmp(origin, "https:", 6) == 0 ? ":443" : ":80") == 0) {
        *port = '\0';
    }
    return true;
}

static bool add_origins(const char *label, const char *text, Origins *origins) {
    for (size_t length; *(text += strspn(text, ", ")); text += length) {
        length = strcspn(text, ", ");
        if (!add_origin(label, text, length, origins)) {
            return false;
        }
    }
    return true;
}

static bool set(Options *options, const Flag *flag, const char *label, const char *text) {
    void *member = (char *)options + flag->offset;
    switch (flag->kind) {
    case FLAG_TEXT:
        *(const char **)member = text;
        if (!*text) {
            return complain("%s cannot be empty", label);
        }
        return true;
    case FLAG_COUNT:
        return set_count(flag, label, text, member);
    case FLAG_BYTES:
        return set_size(flag, label, text, member);
    case FLAG_ORIGINS:
        return add_origins(label, text, member);
    default:
        return set_switch(label, text, member);
    }
}

static const Flag *find_flag(const char *name, size_t length) {
    for (const Flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++) {
        if (strlen(flag->name) == length && strncmp(flag->name, name, length) == 0) {
            return flag;
        }
    }
    return NULL;
}

// Not getopt_long, which takes abbreviations that any later flag could break. An unknown argument
// is quoted only up to its first ':' or '=', as it may be a URL with a password.
static bool read_arguments(Options *options, char **arguments, bool *given) {
    for (const char *argument; (argument = *arguments++);) {
        argument = strcmp(argument, "-h") == 0 ? "--help" : argument;
        size_t length = strcspn(argument, "=:");
        const Flag *flag = strncmp(argument, "--", 2) == 0 && argument[length] != ':'
                               ? find_flag(argument + 2, length - 2)
                               : NULL;
        if (!flag) {
            return complain("unknown argument '%.*s'", (int)length, argument);
        }
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "--%s", flag->name);
        const char *value = flag->kind >= FLAG_SWITCH ? "true" : NULL;
        if (argument[length] == '=') {
            value = argument + length + 1;
        } else if (!value && *arguments && strncmp(*arguments, "--", 2) != 0) {
            value = *arguments++;
        }
        if (!value) {
            return complain("%s needs a value", label);
        }
        given[flag - FLAGS] = true;
        if (!set(options, flag, label, value)) {
            return false;
        }
    }
    return true;
}

static bool fill_in(Options *options, const Flag *flag) {
    char variable[LABEL_SIZE];
    snprintf(variable, sizeof variable, "STEPPOOL_%s", flag->name);
    for (char *c = variable; *c; c++) {
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
    }
    const char *value = flag->kind == FLAG_ACTION ? NULL : getenv(variable);
    // Kubernetes sets STEPPOOL_PORT to tcp://ADDRESS:PORT wherever a Service is named steppool.
    if (!value || !*value || (flag->offset == AT(port) && strncmp(value, "tcp://", 6) == 0)) {
        value = flag->fallback;
    }
    return !value || set(options, flag, variable, value);
}

bool options_read(Options *options, int argc, char **argv) {
    *options = (Options){0};
    bool given[COUNT_OF(FLAGS)] = {0};
    bool valid = argc < 1 || read_arguments(options, argv + 1, given);
    bool will_serve = !options->wants_help && !options->wants_version;
    for (size_t i = 0; valid && will_serve && i < COUNT_OF(FLAGS); i++) {
        valid = given[i] || fill_in(options, &FLAGS[i]);
    }
    return valid;
}

bool options_read_max_memory(const char *text, int64_t *bytes) {
    const Flag *flag = find_flag("max-memory", strlen("max-memory"));
    return parse_size(flag, text ? text : flag->fallback, bytes);
}

bool options_describe(size_t index, OptionHelp *option) {
    if (index >= COUNT_OF(FLAGS)) {
        return false;
    }
    const Flag *flag = &FLAGS[index];
    option->value_name = flag->value_name;
    snprintf(option->label, sizeof option->label, "--%s", flag->name);
    snprintf(option->help, sizeof option->help, flag->fallback ? "%s [%s]" : "%s", flag->help,
             flag->fallback);
    return true;
}
