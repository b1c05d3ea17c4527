/* Expressions over a run's inputs, with Java's meaning. */
#pragma once

#include <glib.h>

enum {
    TK_LONGEST_INPUT_TEXT = 64,
    TK_LONGEST_TEXT = 256, /* of any part of a formula */
};

/* Memory that is freed at once: an array that owns its elements. */
typedef GPtrArray TkArena;

static inline gpointer tk_arena_keep(TkArena *arena, gpointer memory) {
    g_ptr_array_add(arena, memory);
    return memory;
}

#define TK_ARENA_NEW(arena, Type, count) ((Type *)tk_arena_keep(arena, g_new0(Type, count)))

guint64 tk_formula_hash(guint64 hash, guint64 more);

/* Text as Java holds it. */
typedef struct {
    const gunichar2 *units;
    guint length;
} TkUnits;

gboolean tk_units_equal(TkUnits first, TkUnits second);
/* As UTF-8, with NUL as in suite/facts.h. */
void tk_units_append(GString *output, TkUnits text);

/* Besides these, a sort is I, J, F or D. */
enum {
    TK_SORT_TRUTH = 'Z',
    TK_SORT_TEXT = 'T',
};

typedef enum {
    /* These six are in the order of the opcodes that branch. */
    TK_EQUAL,
    TK_UNEQUAL,
    TK_LESS,
    TK_AT_LEAST,
    TK_GREATER,
    TK_AT_MOST,
    /* And these twelve in the order of theirs. */
    TK_ADD,
    TK_SUBTRACT,
    TK_MULTIPLY,
    TK_DIVIDE,
    TK_REMAINDER,
    TK_NEGATE,
    TK_SHIFT_LEFT,
    TK_SHIFT_RIGHT,
    TK_SHIFT_UNSIGNED,
    TK_BITS_AND,
    TK_BITS_OR,
    TK_BITS_XOR,
    TK_TO_BYTE,
    TK_TO_CHAR,
    TK_TO_SHORT,
    TK_CONVERT,
    TK_COMPARE_LOW, /* -1 for NaN */
    TK_COMPARE_HIGH,
    TK_ABSOLUTE,
    TK_MINIMUM,
    TK_MAXIMUM,
    TK_ROOT,
    TK_IS_NAN,
    TK_NOT,
    TK_AND,
    TK_OR,
    TK_CHOOSE,
    TK_LENGTH,
    TK_IS_EMPTY,
    TK_CHARACTER_AT,
    TK_JOIN,
    TK_PART,
    TK_REST,
    TK_STARTS_WITH,
    TK_ENDS_WITH,
    TK_CONTAINS,
    TK_INDEX_OF,
    TK_EQUAL_IN_ANY_CASE,
    TK_HASH, /* only a switch can use it */
    TK_CONSTANT,
    TK_VARIABLE,
    TK_OPERATOR_COUNT,
} TkOperator;

typedef struct TkFormula TkFormula;

struct TkFormula {
    TkOperator action;
    char sort;
    const TkFormula *operands[3];
    /* A constant's value, or that of a variable in this run. An int has its sign extended. */
    guint64 bits;
    TkUnits text;
    /* Of a variable. Unless both bounds are 0, it lies within them or stays as it is. */
    const char *name;
    gint64 low;
    gint64 high;
    guint32 object_number; /* of one that says whether an input is null */

    gboolean is_symbolic;
    guint size;     /* as a tree */
    guint capacity; /* the longest that it may be, if it is text */
    guint64 hash;
};

static inline gboolean tk_is_real(char sort) {
    return sort == 'F' || sort == 'D';
}

static inline gboolean tk_is_symbolic(const TkFormula *formula) {
    return formula && formula->is_symbolic;
}

/* Cuts `bits` to what the sort holds. */
guint64 tk_bits_of_sort(char sort, guint64 bits);
double tk_real_of_bits(char sort, guint64 bits);
guint64 tk_bits_of_real(char sort, double number);

const TkFormula *tk_formula_number(TkArena *arena, char sort, guint64 bits);
const TkFormula *tk_formula_text(TkArena *arena, TkUnits text);
/* `model` gives the sort, the value, the name and the bounds. */
const TkFormula *tk_formula_variable(TkArena *arena, TkFormula model);

/* NULL if an operand that it needs is NULL, if it would be too large, or if it cannot be solved. */
const TkFormula *tk_formula_new(TkArena *arena, TkOperator action, char sort,
                                const TkFormula *first, const TkFormula *second,
                                const TkFormula *third);
/* For the operators that give a truth. It simplifies. */
const TkFormula *tk_formula_test(TkArena *arena, TkOperator action, const TkFormula *first,
                                 const TkFormula *second);
/* A truth as Java's 1 or 0. */
const TkFormula *tk_formula_flag(TkArena *arena, const TkFormula *truth);

/* Whether one of the first six operators holds between two numbers. */
gboolean tk_relation_holds(TkOperator relation, gint64 left, gint64 right);

/* As Java would spell it. */
void tk_formula_append(GString *output, const TkFormula *formula);
void tk_number_append(GString *output, char sort, guint64 bits);

/* How an operator is written, with $0 to $2 for its operands. */
typedef struct {
    const char *java;
    const char *solver;
    const char *for_longs; /* these two if they differ, by the sort of the first operand */
    const char *for_reals;
} TkOperatorForms;

extern const TkOperatorForms tk_operator_forms[TK_OPERATOR_COUNT];
