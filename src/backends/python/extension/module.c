/* The probes of a recording, and the table of all that the module has. */
#include "backends/python/extension/extension.h"

#include "backends/plugin/scratch/scratch.h"
#include "backends/plugin/wire/log.h"
#include "backends/python/extension/accounts.h"

#include <sys/prctl.h>

/* After Python's own six. */
enum {
    OPERATOR_IN = Py_GE + 1,
    OPERATOR_NOT_IN,
};

static TK_FUNCTION(count_block) {
    tk_accounts_count(tk_number(arguments[0]));
    return tk_held(Py_None);
}

static TK_FUNCTION(enter) {
    uint64_t key = tk_number(arguments[0]);
    tk_accounts_count(key);
    for (Py_ssize_t index = 1; index < count; index++)
        tk_accounts_note(key + (uint64_t)index, tk_kind_of(arguments[index]));
    return tk_held(Py_None);
}

static TK_FUNCTION(note_value) {
    tk_accounts_note(tk_number(arguments[0]), tk_kind_of(arguments[1]));
    return tk_held(arguments[1]);
}

static TK_FUNCTION(branch) {
    int truth = PyObject_IsTrue(arguments[1]);
    if (truth < 0)
        return NULL;
    tk_accounts_count(tk_number(arguments[0]) + (truth == 0));
    return tk_held(truth ? Py_True : Py_False);
}

static TK_FUNCTION(compare) {
    uint64_t key = tk_number(arguments[0]);
    int relation = (int)tk_number(arguments[1]);
    PyObject *left = arguments[2];
    PyObject *right = arguments[3];
    tk_accounts_note(key, tk_kind_of(left) | TK_PLUGIN_IS_LEFT);
    tk_accounts_note(key, tk_kind_of(right) | TK_PLUGIN_IS_RIGHT);
    if (relation >= OPERATOR_IN) {
        int is_there = PySequence_Contains(right, left);
        if (is_there < 0)
            return NULL;
        tk_accounts_note(key, tk_comparison_of(left, NULL, is_there));
        return PyBool_FromLong(is_there == (relation == OPERATOR_IN));
    }
    PyObject *result = PyObject_RichCompare(left, right, relation);
    if (result)
        tk_accounts_note(key,
                         tk_comparison_of(left, right, (result == Py_True) != (relation == Py_NE)));
    return result;
}

static TK_FUNCTION(begin) {
    tk_accounts_begin(tk_number(arguments[0]), (TkSharing)tk_number(arguments[1]));
    return tk_held(Py_None);
}

static TK_FUNCTION(end) {
    tk_accounts_end(tk_number(arguments[0]));
    return tk_held(count > 1 ? arguments[1] : Py_None);
}

/* So that a function can be pickled with its code. */
static TK_FUNCTION(reduce) {
    return PyUnicode_FromString("probes");
}

static TK_FUNCTION(lead) {
    const char *log = PyBytes_AsString(arguments[0]);
    return log ? PyBool_FromLong(tk_accounts_lead(log)) : NULL;
}

static TK_FUNCTION(follow) {
    const char *log = PyBytes_AsString(arguments[0]);
    return log ? PyBool_FromLong(tk_accounts_follow(log)) : NULL;
}

static TK_FUNCTION(is_in_test) {
    return PyBool_FromLong(tk_accounts_is_in_test());
}

static TK_FUNCTION(flush) {
    tk_accounts_flush(arguments[0] == Py_True);
    return tk_held(Py_None);
}

static TK_FUNCTION(write_line) {
    const char *line = PyBytes_AsString(arguments[0]);
    if (!line)
        return NULL;
    tk_accounts_write(line, (size_t)PyBytes_Size(arguments[0]));
    return tk_held(Py_None);
}

static TK_FUNCTION(adopt_orphans) {
    return PyBool_FromLong(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
}

static TK_FUNCTION(watch_files) {
    const char *orders = PyBytes_AsString(arguments[0]);
    const char *exempt = orders ? PyBytes_AsString(arguments[1]) : NULL;
    if (!exempt)
        return NULL;
    tk_scratch_start(orders, exempt);
    return tk_held(Py_None);
}

static TK_FUNCTION(have_files_changed) {
    return PyBool_FromLong(tk_scratch_has_changed());
}

static TK_FUNCTION(restore_files) {
    return PyBool_FromLong(tk_scratch_undo());
}

/* `parts` holds the function that loads a module, and the plugin's two that go around it. */
static PyObject *load_module(PyObject *parts, PyObject *spec) {
    PyObject *is_first = PyObject_CallFunctionObjArgs(PyTuple_GetItem(parts, 1), spec, NULL);
    if (!is_first)
        return NULL;
    tk_accounts_imports += is_first == Py_True;
    PyObject *module = PyObject_CallFunctionObjArgs(PyTuple_GetItem(parts, 0), spec, NULL);
    tk_accounts_imports -= is_first == Py_True;
    Py_DECREF(is_first);
    PyObject *done =
        module ? PyObject_CallFunctionObjArgs(PyTuple_GetItem(parts, 2), spec, module, NULL) : NULL;
    if (!done)
        Py_CLEAR(module);
    Py_XDECREF(done);
    return module;
}

static PyObject *wrap_loading(__attribute__((unused)) PyObject *self, PyObject *parts) {
    static PyMethodDef definition = {"_load_unlocked", load_module, METH_O};
    return PyCFunction_New(&definition, parts);
}

/* Most events are of no interest, and must cost no call of Python. */
static PyObject *audit(PyObject *hooks, PyObject *const *arguments,
                       __attribute__((unused)) Py_ssize_t count) {
    PyObject *hook = PyDict_GetItem(hooks, arguments[0]);
    return hook ? PyObject_CallObject(hook, arguments[1]) : tk_held(Py_None);
}

#define ROW(name, function)                                                                        \
    { name, (PyCFunction)(void (*)(void))(function), METH_FASTCALL }

static PyObject *audit_hook(__attribute__((unused)) PyObject *self, PyObject *hooks) {
    static PyMethodDef definition = ROW("audit", audit);
    return PyCFunction_New(&definition, hooks);
}

/* They belong to an object, since a module is emptied while finalisers may still run. */
static PyMethodDef probes[] = {
    ROW("count", count_block),
    ROW("enter", enter),
    ROW("value", note_value),
    ROW("branch", branch),
    ROW("compare", compare),
    ROW("begin", begin),
    ROW("end", end),
    ROW("step", tk_step),
    ROW("visit", tk_visit),
    ROW("is_on", tk_is_on),
    ROW("force", tk_force),
    ROW("shift", tk_shift),
    ROW("is_none", tk_is_none),
    ROW("blank", tk_blank),
    ROW("__reduce__", reduce),
    {NULL},
};

static PyMethodDef functions[] = {
    ROW("lead", lead),
    ROW("follow", follow),
    ROW("is_in_test", is_in_test),
    ROW("flush", flush),
    ROW("write", write_line),
    ROW("name_types_by", tk_name_types_by),
    ROW("forget_type", tk_forget_type),
    ROW("activate", tk_activate),
    ROW("take_notes", tk_take_notes),
    ROW("checkpoint", tk_checkpoint),
    ROW("finish", tk_finish),
    ROW("adopt_orphans", adopt_orphans),
    ROW("watch_files", watch_files),
    ROW("have_files_changed", have_files_changed),
    ROW("restore_files", restore_files),
    {"wrap_loading", wrap_loading, METH_VARARGS},
    {"audit_hook", audit_hook, METH_O},
    {NULL},
};

PyMODINIT_FUNC PyInit_probes(void);

PyMODINIT_FUNC PyInit_probes(void) {
    static PyType_Slot slots[] = {{Py_tp_methods, probes}, {0}};
    static PyType_Spec spec = {"_testkin.probes.Probes", sizeof(PyObject), 0, Py_TPFLAGS_DEFAULT,
                               slots};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_testkin.probes", NULL, -1, functions};
    PyObject *type = PyType_FromSpec(&spec);
    PyObject *object = type ? PyObject_CallObject(type, NULL) : NULL;
    PyObject *module = object ? PyModule_Create(&definition) : NULL;
    /* One more reference keeps it for as long as any code may run. */
    return module && PyModule_AddObject(module, "probes", tk_held(object)) == 0 ? module : NULL;
}
