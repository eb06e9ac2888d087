#include "tests/server/loopback.h"

#include <check.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t server;
static char base_url[100];
static FILE *transcript; // the validator's input; stdio's lock keeps each line whole
static FILE *server_log;

static FILE *spawn_server(void) {
    char *binary = getenv("SERVER_BINARY");
    char *arguments[] = {binary ? binary : "build/steppool", "--port", "0", NULL};
    int output[2];
    ck_assert_int_eq(pipe2(output, O_CLOEXEC), 0);
    server_log = tmpfile();
    ck_assert_ptr_nonnull(server_log);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(server_log), STDERR_FILENO);
    char *no_settings[] = {NULL};
    ck_assert_int_eq(posix_spawn(&server, arguments[0], &actions, NULL, arguments, no_settings), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(output[1]);
    return fdopen(output[0], "r");
}

void loopback_start(void) {
    FILE *output = spawn_server();
    ck_assert_int_eq(fscanf(output, "listening on %99s", base_url), 1);
    fclose(output);
    transcript = popen("${PYTHON:-/usr/bin/python3} -B tests/http/check_transcript.py", "w");
    ck_assert_ptr_nonnull(transcript);
    json_object_seed(0);
    curl_global_init(CURL_GLOBAL_NOTHING);
}

// Returns the wait status, after showing the log if that is not a clean exit.
static int stop_server(void) {
    int status = -1;
    kill(server, SIGTERM);
    waitpid(server, &status, 0);
    rewind(server_log);
    for (int byte; status != 0 && (byte = getc(server_log)) != EOF;) {
        putc(byte, stderr);
    }
    fclose(server_log);
    return status;
}

void loopback_stop(void) {
    ck_assert_int_eq(stop_server(), 0);
    ck_assert_msg(pclose(transcript) == 0, "a reply breaks openapi.yaml");
    curl_global_cleanup();
}

LoopbackClient loopback_connect(void) {
    CURL *curl = curl_easy_init();
    ck_assert_ptr_nonnull(curl);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    return (LoopbackClient){.curl = curl};
}

void loopback_close(LoopbackClient *client) {
    curl_easy_cleanup(client->curl);
    json_decref(client->reply);
}

// The caller frees the copy.
static char *with_double_quotes(const char *text) {
    char *copy = strdup(text);
    for (char *quote = copy; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return copy;
}

static void transcribe(CURL *curl, const char *method, const char *path, long status,
                       const char *body) {
    json_t *headers = json_object();
    for (struct curl_header *header = NULL;
         (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header));) {
        json_object_set_new(headers, header->name, json_string(header->value));
    }
    json_t *exchange = json_pack("{ss ss si so ss}", "method", method, "target", path, "status",
                                 (int)status, "headers", headers, "body", body);
    char *line = json_dumps(exchange, JSON_ENSURE_ASCII);
    fprintf(transcript, "%s\n", line);
    free(line);
    json_decref(exchange);
}

long loopback_call(LoopbackClient *client, const char *method, const char *path, const char *body) {
    char url[300];
    snprintf(url, sizeof url, "%s%s", base_url, path);
    char *sent = with_double_quotes(body ? body : "");
    char *received = NULL;
    size_t received_size = 0;
    FILE *sink = open_memstream(&received, &received_size);

    curl_easy_setopt(client->curl, CURLOPT_URL, url);
    curl_easy_setopt(client->curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(client->curl, CURLOPT_POSTFIELDS, sent);
    curl_easy_setopt(client->curl, CURLOPT_WRITEDATA, sink);
    CURLcode outcome = curl_easy_perform(client->curl);
    fclose(sink);
    ck_assert_msg(outcome == CURLE_OK, "%s %s: %s", method, path, curl_easy_strerror(outcome));

    long status = 0;
    curl_easy_getinfo(client->curl, CURLINFO_RESPONSE_CODE, &status);
    transcribe(client->curl, method, path, status, received);
    json_decref(client->reply);
    client->reply = json_loads(received, 0, NULL);
    free(received);
    free(sent);
    return status;
}

void loopback_expect(const LoopbackClient *client, const char *member, const char *expected) {
    char *actual =
        json_dumps(json_object_get(client->reply, member), JSON_COMPACT | JSON_ENCODE_ANY);
    char *wanted = with_double_quotes(expected);
    ck_assert_pstr_eq(actual, wanted);
    free(wanted);
    free(actual);
}
