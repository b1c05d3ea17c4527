/* The kinds of Python's values, and what its comparisons saw. */
#include "backends/python/extension/extension.h"

#include "backends/plugin/wire/log.h"

#include <math.h>

enum {
    TYPE_SLOTS = 4096,
    SLOTS_TRIED = 8,
    BYTES_READ = 256,
    LARGEST_HASHED = 1 << 16,
};

typedef enum {
    FAMILY_OTHER,
    FAMILY_INTEGER,
    FAMILY_FLOAT,
    FAMILY_TEXT,
    FAMILY_BYTES,
    FAMILY_LIST,
    FAMILY_TUPLE,
    FAMILY_DICTIONARY,
    FAMILY_SET,
    FAMILY_CLASS,
} Family;

typedef struct {
    const void *address; /* no reference: the plugin says when the type goes */
    uint64_t id;
    Family family;
} Type;

static Type types[TYPE_SLOTS + SLOTS_TRIED];
static PyObject *namer;

static Family family_of(PyTypeObject *type) {
    PyTypeObject *const bases[] = {&PyLong_Type,  &PyFloat_Type, &PyUnicode_Type,
                                   &PyBytes_Type, &PyList_Type,  &PyTuple_Type,
                                   &PyDict_Type,  &PySet_Type,   &PyType_Type};
    for (Family family = FAMILY_INTEGER; family <= FAMILY_CLASS; family++) {
        if (PyType_IsSubtype(type, bases[family - FAMILY_INTEGER]))
            return family;
    }
    return PyType_IsSubtype(type, &PyFrozenSet_Type) ? FAMILY_SET : FAMILY_OTHER;
}

static Type *first_slot(const void *address) {
    return &types[((uintptr_t)address * 0x9e3779b97f4a7c15U >> 32) % TYPE_SLOTS];
}

/* Near the limit on recursion the plugin cannot be asked. The type then has no name, for now. */
static Type learn(PyTypeObject *type) {
    PyObject *id = namer ? PyObject_CallFunctionObjArgs(namer, type, NULL) : NULL;
    if (!id && PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_KeyboardInterrupt))
        PyErr_SetInterrupt();
    PyErr_Clear();
    if (!id)
        return (Type){.family = family_of(type)};
    Type *slot = first_slot(type);
    for (int tried = 1; slot->address && tried < SLOTS_TRIED; tried++)
        slot++;
    *slot = (Type){type, tk_number(id), family_of(type)};
    Py_DECREF(id);
    return *slot;
}

static inline Type look_up(PyTypeObject *type) {
    const Type *slot = first_slot(type);
    for (int tried = 0; tried < SLOTS_TRIED; tried++) {
        if (slot[tried].address == type)
            return slot[tried];
    }
    return learn(type);
}

TK_FUNCTION(tk_name_types_by) {
    namer = tk_held(arguments[0]);
    memset(types, 0, sizeof types);
    return tk_held(Py_None);
}

TK_FUNCTION(tk_forget_type) {
    const void *address = PyLong_AsVoidPtr(arguments[0]);
    for (Type *slot = first_slot(address); slot < first_slot(address) + SLOTS_TRIED; slot++) {
        if (slot->address == address)
            slot->address = NULL;
    }
    return tk_held(Py_None);
}

static unsigned shape_of_integer(PyObject *value) {
    if (value == Py_True || value == Py_False)
        return value == Py_True ? TK_SHAPE_TRUE : TK_SHAPE_FALSE;
    int overflow = 0;
    long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (overflow != 0)
        return TK_SHAPE_HUGE | (overflow < 0 ? TK_PLUGIN_IS_NEGATIVE : 0);
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    unsigned shape = TK_SHAPE_ZERO + (size > 0) + (size > 1) + (size >> 8 > 0) + (size >> 32 > 0) +
                     (size >> 53 > 0);
    return shape | (number < 0 ? TK_PLUGIN_IS_NEGATIVE : 0);
}

static unsigned shape_of_float(double number) {
    if (isnan(number))
        return TK_SHAPE_NAN;
    unsigned shape = number == 0 ? TK_SHAPE_ZERO : isinf(number) ? TK_SHAPE_INFINITE : TK_SHAPE_ANY;
    return shape | (signbit(number) ? TK_PLUGIN_IS_NEGATIVE : 0);
}

static unsigned shape_of_size(Py_ssize_t size) {
    return TK_SHAPE_EMPTY + (size > 0) + (size > 1);
}

typedef struct {
    const char *bytes; /* NULL for text that has no UTF-8, such as half a surrogate pair */
    Py_ssize_t size;
} Text;

static Text text_of(PyObject *value, Family family) {
    Text text = {0};
    if (family == FAMILY_BYTES)
        PyBytes_AsStringAndSize(value, (char **)&text.bytes, &text.size);
    else if (!(text.bytes = PyUnicode_AsUTF8AndSize(value, &text.size)))
        PyErr_Clear();
    return text;
}

static unsigned shape_of_text(PyObject *value, Family family) {
    Text text = text_of(value, family);
    Py_ssize_t length = family == FAMILY_BYTES ? text.size : PyUnicode_GetLength(value);
    if (!text.bytes)
        return shape_of_size(length) | TK_PLUGIN_IS_NOT_ASCII | TK_PLUGIN_IS_NOT_PRINTABLE;
    int first = text.size == 1 ? text.bytes[0] : 0;
    if ((first | ' ') >= 'a' && (first | ' ') <= 'z')
        return TK_SHAPE_LETTER;
    if (first >= '0' && first <= '9')
        return TK_SHAPE_DIGIT;
    unsigned flags =
        (length > 0 ? TK_PLUGIN_IS_BLANK : 0) | (text.size != length ? TK_PLUGIN_IS_NOT_ASCII : 0);
    for (Py_ssize_t index = 0; index < text.size && index < BYTES_READ; index++) {
        unsigned char byte = (unsigned char)text.bytes[index];
        if (byte != ' ' && (byte < '\t' || byte > '\r'))
            flags &= ~(unsigned)TK_PLUGIN_IS_BLANK;
        if (byte < ' ' || byte >= 0x7f)
            flags |= byte > 0x7f ? TK_PLUGIN_IS_NOT_ASCII : TK_PLUGIN_IS_NOT_PRINTABLE;
    }
    return shape_of_size(length) | flags;
}

static unsigned shape_of(PyObject *value, Family family) {
    switch (family) {
    case FAMILY_INTEGER:
        return shape_of_integer(value);
    case FAMILY_FLOAT:
        return shape_of_float(PyFloat_AsDouble(value));
    case FAMILY_TEXT:
    case FAMILY_BYTES:
        return shape_of_text(value, family);
    case FAMILY_LIST:
        return shape_of_size(PyList_Size(value));
    case FAMILY_TUPLE:
        return shape_of_size(PyTuple_Size(value));
    case FAMILY_DICTIONARY:
        return shape_of_size(PyDict_Size(value));
    case FAMILY_SET:
        return shape_of_size(PySet_Size(value));
    default:
        return TK_SHAPE_ANY;
    }
}

uint64_t tk_kind_of(PyObject *value) {
    Type type = look_up(Py_TYPE(value));
    if (type.family == FAMILY_CLASS)
        return look_up((PyTypeObject *)value).id << TK_PLUGIN_SHAPE_BITS | TK_SHAPE_CLASS;
    return type.id << TK_PLUGIN_SHAPE_BITS | shape_of(value, type.family);
}

static uint64_t mix(uint64_t hash, uint64_t more) {
    hash = (hash + more + 1) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

/* An operand, as far as it can be told from others in the same way on every run. */
typedef struct {
    bool is_integer;
    bool is_hashed;
    long long number;
    uint64_t hash;
} Operand;

static Operand operand_of(PyObject *value) {
    Family family = look_up(Py_TYPE(value)).family;
    if (family == FAMILY_INTEGER) {
        int overflow = 0;
        long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
        return (Operand){!overflow,
                         !overflow && number >= -LARGEST_HASHED && number < LARGEST_HASHED, number,
                         (uint64_t)number};
    }
    if (family != FAMILY_TEXT && family != FAMILY_BYTES)
        return (Operand){0};
    Text text = text_of(value, family);
    /* A path may lie in a temporary folder. */
    Operand operand = {.is_hashed = text.bytes && text.size <= BYTES_READ &&
                                    (text.size < 2 || text.bytes[0] != '/')};
    for (Py_ssize_t index = 0; operand.is_hashed && index < text.size; index++)
        operand.hash = mix(operand.hash, (unsigned char)text.bytes[index]);
    return operand;
}

/* `right` is NULL for a container that `left` was looked for in. */
uint64_t tk_comparison_of(PyObject *left, PyObject *right, bool are_alike) {
    Operand first = operand_of(left);
    Operand second = right ? operand_of(right) : (Operand){.is_hashed = true};
    uint64_t near = are_alike ? 2 : 4;
    if (first.is_integer && second.is_integer) {
        __int128 difference = (__int128)first.number - second.number;
        near = difference < -2 ? 0 : difference > 2 ? 4 : (uint64_t)(difference + 2);
    }
    if (!first.is_hashed || !second.is_hashed)
        return near;
    return near | TK_PLUGIN_HAS_VALUE |
           mix(mix(0, first.hash), second.hash) >> 58 << TK_PLUGIN_VALUE_SHIFT;
}

bool tk_is_plain(PyObject *value) {
    PyTypeObject *type = Py_TYPE(value);
    return type == &PyLong_Type || type == &PyBool_Type || type == &PyFloat_Type ||
           type == &PyUnicode_Type || type == &PyBytes_Type;
}
