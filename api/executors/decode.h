// Decodes configs and commands from JSON. Routes, batches and stored rows all come through here, so
// they accept the same commands. Names in a command are borrowed from the JSON.
#ifndef STEPPOOL_API_EXECUTORS_DECODE_H
#define STEPPOOL_API_EXECUTORS_DECODE_H

#include "api/base/fields.h"
#include "core/pool/command.h"

// The name of a setting's field.
const char *decode_setting_name(Setting setting);

// Sets the problem that the violation means, and returns false.
bool decode_explain_violation(ConfigViolation violation, Problem *problem);

// A whole config, with its defaults filled in, and checked.
bool decode_config(json_t *object, Config *config, Problem *problem);

// The same, from a creation body. Its two arrays are handed back, or NULL.
bool decode_creation(json_t *object, Config *config, json_t **threads, json_t **commands,
                     Problem *problem);

// The body of a command's own route. `path_name` is the thread or task that the path names, for
// the routes that name one.
bool decode_routed_command(Op op, json_t *object, const char *path_name, Command *command,
                           Problem *problem);

// An entry of a batch or of a stored row, which has its `op`.
bool decode_listed_command(json_t *object, Command *command, Problem *problem);

// An entry of a creation's `threads`, as an addThread.
bool decode_thread(json_t *name, size_t index, Command *command, Problem *problem);

#endif
