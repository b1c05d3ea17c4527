/* The module `_testkin.probes`, which instrumented Python code calls. It is in C so that a probe
 * is cheap, and has no frame that a traceback, a tracer or the limit on recursion could see. It
 * keeps to the stable ABI, so one build serves each CPython from 3.9.
 *
 * plugins/python/_testkin/probes.pyi says what each function takes. */
#pragma once

/* Python 3.9 exports all that is used here, but its limited headers lack some. */
#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdbool.h>
#include <stdint.h>

#define TK_FUNCTION(name)                                                                          \
    PyObject *name(__attribute__((unused)) PyObject *self,                                         \
                   __attribute__((unused)) PyObject *const *arguments,                             \
                   __attribute__((unused)) Py_ssize_t count)

static inline PyObject *tk_held(PyObject *object) {
    Py_INCREF(object);
    return object;
}

static inline uint64_t tk_number(PyObject *number) {
    return PyLong_AsUnsignedLongLongMask(number);
}

/* values.c. None of these runs the project's code. */
uint64_t tk_kind_of(PyObject *value);
uint64_t tk_comparison_of(PyObject *left, PyObject *right, bool are_alike);
/* Whether it is of a built-in type whose truth and equality cannot have been overridden. */
bool tk_is_plain(PyObject *value);
TK_FUNCTION(tk_name_types_by);
TK_FUNCTION(tk_forget_type);

/* switches.c */
TK_FUNCTION(tk_step);
TK_FUNCTION(tk_visit);
TK_FUNCTION(tk_is_on);
TK_FUNCTION(tk_force);
TK_FUNCTION(tk_shift);
TK_FUNCTION(tk_is_none);
TK_FUNCTION(tk_blank);
TK_FUNCTION(tk_activate);
TK_FUNCTION(tk_take_notes);
TK_FUNCTION(tk_checkpoint);
TK_FUNCTION(tk_finish);
