/* Gives the server of mutants the functions of scratch.h. Node-API is a stable binary interface,
 * so its few functions are declared here, and the build needs no headers of Node's. */
#include "backends/plugin/scratch/scratch.h"

#include <limits.h>
#include <stddef.h>

typedef struct Environment Environment;
typedef struct Value Value;
typedef struct Call Call;
typedef Value *Callback(Environment *environment, Call *call);

int napi_get_cb_info(Environment *environment, Call *call, size_t *count, Value **arguments,
                     Value **receiver, void **data);
int napi_get_value_string_utf8(Environment *environment, Value *value, char *text, size_t size,
                               size_t *length);
int napi_get_boolean(Environment *environment, bool truth, Value **result);
int napi_create_function(Environment *environment, const char *name, size_t length,
                         Callback *callback, void *data, Value **result);
int napi_set_named_property(Environment *environment, Value *object, const char *name,
                            Value *value);

static Value *start(Environment *environment, Call *call) {
    char paths[2][PATH_MAX] = {{0}};
    Value *arguments[2] = {NULL};
    napi_get_cb_info(environment, call, &(size_t){2}, arguments, NULL, NULL);
    for (size_t index = 0; index < 2; index++)
        napi_get_value_string_utf8(environment, arguments[index], paths[index], PATH_MAX, NULL);
    tk_scratch_start(paths[0], paths[1]);
    return NULL;
}

static Value *undo(Environment *environment, __attribute__((unused)) Call *call) {
    Value *result = NULL;
    napi_get_boolean(environment, tk_scratch_undo(), &result);
    return result;
}

static void add_function(Environment *environment, Value *exports, const char *name,
                         Callback *callback) {
    Value *function = NULL;
    napi_create_function(environment, NULL, 0, callback, NULL, &function);
    napi_set_named_property(environment, exports, name, function);
}

__attribute__((visibility("default"))) Value *napi_register_module_v1(Environment *environment,
                                                                      Value *exports);

Value *napi_register_module_v1(Environment *environment, Value *exports) {
    add_function(environment, exports, "start", start);
    add_function(environment, exports, "undo", undo);
    return exports;
}
