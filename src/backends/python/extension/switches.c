/* The switches of mutants. All mutants are compiled in, and one is on.
 *
 * A switch is only asked where its mutant would make a difference: that of `<=` for `<`, when the
 * operands are equal. A control, which has no mutant, notes each switch that is asked. No other
 * mutant can change that test's run, so no other has to be tried. */
#include "backends/python/extension/extension.h"

#include "backends/plugin/wire/log.h"
#include "backends/python/extension/accounts.h"
#include "backends/python/extension/worker.h"

enum {
    DETAIL_OF_FUNCTION,
    DETAIL_OF_MUTANT,
};

static uint64_t mutant; /* 0 in a control */
static uint64_t steps;
static uint64_t most_steps = UINT64_MAX;

static bool is_on(uint64_t key) {
    if (tk_accounts_imports > 0)
        return false;
    if (mutant == 0)
        tk_accounts_note(key, DETAIL_OF_MUTANT);
    return key == mutant;
}

TK_FUNCTION(tk_step) {
    if (tk_accounts_imports == 0 && mutant == 0)
        tk_accounts_note(tk_number(arguments[0]), DETAIL_OF_FUNCTION);
    if (tk_accounts_imports == 0 && ++steps > most_steps)
        tk_worker_finish(TK_WORKER_OUT_OF_STEPS, steps);
    return tk_held(Py_None);
}

/* A step into a function that also has a copy without switches. Returns whether it needs them. */
TK_FUNCTION(tk_visit) {
    Py_DECREF(tk_step(self, arguments, count));
    return PyBool_FromLong(mutant == 0 ||
                           mutant >> TK_PLUGIN_ORDINAL_BITS == tk_number(arguments[0]));
}

TK_FUNCTION(tk_is_on) {
    return PyBool_FromLong(is_on(tk_number(arguments[0])));
}

/* Its mutants are never true, always true, and true for all but None. */
TK_FUNCTION(tk_force) {
    uint64_t key = tk_number(arguments[0]);
    int truth = PyObject_IsTrue(arguments[1]);
    if (truth < 0)
        return NULL;
    bool is_turned = is_on(key + (truth == 0));
    if (count > 2 && !truth && arguments[1] != Py_None)
        is_turned |= is_on(key + 2);
    return PyBool_FromLong(truth != is_turned);
}

TK_FUNCTION(tk_shift) {
    static const int shifted[] = {
        [Py_LT] = Py_LE, [Py_LE] = Py_LT, [Py_GT] = Py_GE, [Py_GE] = Py_GT};
    int relation = (int)tk_number(arguments[1]);
    PyObject *left = arguments[2];
    PyObject *right = arguments[3];
    bool are_apart = tk_is_plain(left) && Py_TYPE(left) == Py_TYPE(right) &&
                     PyObject_RichCompareBool(left, right, Py_EQ) == 0;
    return PyObject_RichCompare(
        left, right, !are_apart && is_on(tk_number(arguments[0])) ? shifted[relation] : relation);
}

static bool may_be_false(PyObject *value) {
    if (tk_is_plain(value) || PyList_CheckExact(value) || PyTuple_CheckExact(value) ||
        PyDict_CheckExact(value))
        return PyObject_IsTrue(value) == 0;
    PyObject *type = (PyObject *)Py_TYPE(value);
    return Py_TYPE(type) != &PyType_Type || PyObject_HasAttrString(type, "__bool__") ||
           PyObject_HasAttrString(type, "__len__");
}

/* Its mutant is `not value`. */
TK_FUNCTION(tk_is_none) {
    PyObject *value = arguments[1];
    if (value == Py_None || !may_be_false(value) || !is_on(tk_number(arguments[0])))
        return PyBool_FromLong(value == Py_None);
    int truth = PyObject_IsTrue(value);
    return truth < 0 ? NULL : PyBool_FromLong(!truth);
}

/* Its mutant is None. */
TK_FUNCTION(tk_blank) {
    PyObject *value = arguments[1];
    return tk_held(value != Py_None && is_on(tk_number(arguments[0])) ? Py_None : value);
}

TK_FUNCTION(tk_activate) {
    mutant = tk_number(arguments[0]);
    return tk_held(Py_None);
}

static void take_note(uint64_t key, uint64_t detail, void *lists) {
    PyObject *number = PyLong_FromUnsignedLongLong(key);
    if (number)
        PyList_Append(PyTuple_GetItem(lists, (Py_ssize_t)detail), number);
    Py_XDECREF(number);
}

TK_FUNCTION(tk_take_notes) {
    PyObject *lists = Py_BuildValue("([][])");
    if (lists)
        tk_accounts_drain(take_note, lists);
    return lists;
}

TK_FUNCTION(tk_checkpoint) {
    TkWorkerOrder order =
        tk_worker_checkpoint((int)tk_number(arguments[0]), (int)tk_number(arguments[1]));
    mutant = order.mutant;
    most_steps = order.most_steps;
    return PyLong_FromUnsignedLongLong(mutant);
}

TK_FUNCTION(tk_finish) {
    tk_worker_finish(tk_number(arguments[0]), steps);
}
