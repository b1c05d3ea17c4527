#include "explore/formula.h"

#include <math.h>
#include <string.h>

enum {
    LARGEST_FORMULA = 1000,
    LARGEST_ARENA = 300000,
    REPLACEMENT_CHARACTER = 0xfffd,
};

gboolean tk_units_equal(TkUnits first, TkUnits second) {
    return first.length == second.length &&
           (first.length == 0 ||
            memcmp(first.units, second.units, first.length * sizeof *first.units) == 0);
}

void tk_units_append(GString *output, TkUnits text) {
    for (guint index = 0; index < text.length; index++) {
        gunichar character = text.units[index];
        gunichar next = index + 1 < text.length ? text.units[index + 1] : 0;
        if (character >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
            character = 0x10000 + ((character & 0x3ff) << 10 | (next & 0x3ff));
            index++;
        }
        if (character == 0)
            g_string_append(output, "\xc0\x80");
        else
            g_string_append_unichar(output, g_unichar_validate(character) ? character
                                                                          : REPLACEMENT_CHARACTER);
    }
}

guint64 tk_bits_of_sort(char sort, guint64 bits) {
    return sort == 'I' ? (guint64)(gint32)bits : sort == 'F' ? (guint32)bits : bits;
}

typedef union {
    guint32 short_bits;
    float short_real;
    guint64 bits;
    double real;
} Cell;

double tk_real_of_bits(char sort, guint64 bits) {
    return sort == 'F' ? (Cell){.short_bits = (guint32)bits}.short_real : (Cell){.bits = bits}.real;
}

guint64 tk_bits_of_real(char sort, double number) {
    return sort == 'F' ? (Cell){.short_real = (float)number}.short_bits
                       : (Cell){.real = number}.bits;
}

guint64 tk_formula_hash(guint64 hash, guint64 more) {
    hash = (hash * G_GUINT64_CONSTANT(0xff51afd7ed558ccd) + more + 1) *
           G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static const TkFormula *keep(TkArena *arena, TkFormula formula) {
    formula.size++;
    formula.hash = tk_formula_hash(tk_formula_hash(formula.hash + 1, formula.action), formula.sort);
    return tk_arena_keep(arena, g_memdup2(&formula, sizeof formula));
}

const TkFormula *tk_formula_number(TkArena *arena, char sort, guint64 bits) {
    bits = tk_bits_of_sort(sort, bits);
    return keep(arena,
                (TkFormula){TK_CONSTANT, sort, .bits = bits, .hash = tk_formula_hash(1, bits)});
}

const TkFormula *tk_formula_text(TkArena *arena, TkUnits text) {
    if (text.length > TK_LONGEST_TEXT)
        return NULL;
    guint64 hash = text.length;
    for (guint index = 0; index < text.length; index++)
        hash = tk_formula_hash(hash, text.units[index]);
    text.units = tk_arena_keep(arena, g_memdup2(text.units, text.length * sizeof *text.units));
    return keep(arena, (TkFormula){TK_CONSTANT, TK_SORT_TEXT, .text = text, .capacity = text.length,
                                   .hash = hash});
}

const TkFormula *tk_formula_variable(TkArena *arena, TkFormula model) {
    model.action = TK_VARIABLE;
    model.is_symbolic = TRUE;
    model.capacity = model.sort == TK_SORT_TEXT ? TK_LONGEST_INPUT_TEXT : 0;
    model.hash = tk_formula_hash(2, arena->len);
    return keep(arena, model);
}

static guint arity_of(TkOperator action) {
    const char *form = tk_operator_forms[action].java;
    return strstr(form, "$2") ? 3 : strstr(form, "$1") ? 2 : 1;
}

const TkFormula *tk_formula_new(TkArena *arena, TkOperator action, char sort,
                                const TkFormula *first, const TkFormula *second,
                                const TkFormula *third) {
    TkFormula formula = {action, sort};
    const TkFormula *operands[] = {first, second, third};
    for (guint index = 0; index < arity_of(action); index++) {
        const TkFormula *operand = formula.operands[index] = operands[index];
        if (!operand || operand->action == TK_HASH)
            return NULL;
        formula.is_symbolic |= operand->is_symbolic;
        formula.size += operand->size;
        formula.capacity += sort == TK_SORT_TEXT ? operand->capacity : 0;
        formula.hash = tk_formula_hash(formula.hash, operand->hash);
    }
    /* The solver's remainder of reals rounds in another way than Java's. */
    gboolean is_beyond = formula.size > LARGEST_FORMULA || arena->len > LARGEST_ARENA ||
                         formula.capacity > TK_LONGEST_TEXT ||
                         (action == TK_REMAINDER && tk_is_real(sort));
    return is_beyond ? NULL : keep(arena, formula);
}

gboolean tk_relation_holds(TkOperator relation, gint64 left, gint64 right) {
    const gboolean holds[] = {left == right, (left < right), (left > right)};
    return holds[relation / 2] != (gboolean)(relation % 2);
}

static gboolean is_constant(const TkFormula *formula, guint64 bits) {
    return formula->action == TK_CONSTANT && formula->sort != TK_SORT_TEXT && formula->bits == bits;
}

static const TkFormula *negate(TkArena *arena, const TkFormula *truth) {
    if (truth->action == TK_CONSTANT)
        return tk_formula_number(arena, TK_SORT_TRUTH, !truth->bits);
    if (truth->action == TK_NOT)
        return truth->operands[0];
    if (truth->action <= TK_AT_MOST &&
        (truth->action <= TK_UNEQUAL || !tk_is_real(truth->operands[0]->sort)))
        return tk_formula_new(arena, truth->action ^ 1, TK_SORT_TRUTH, truth->operands[0],
                              truth->operands[1], NULL);
    return tk_formula_new(arena, TK_NOT, TK_SORT_TRUTH, truth, NULL, NULL);
}

/* A branch on the result of a comparison, or on a flag, says something simpler. NULL if it is not.
 */
static const TkFormula *against_zero(TkArena *arena, TkOperator relation, const TkFormula *number) {
    const TkFormula *const *operands = number->operands;
    if (number->action == TK_CHOOSE && relation <= TK_UNEQUAL && is_constant(operands[1], 1) &&
        is_constant(operands[2], 0))
        return relation == TK_UNEQUAL ? operands[0] : negate(arena, operands[0]);
    if (number->action != TK_COMPARE_LOW && number->action != TK_COMPARE_HIGH)
        return NULL;
    gboolean holds_for_nan =
        tk_is_real(operands[0]->sort) && relation > TK_UNEQUAL &&
        tk_relation_holds(relation, number->action == TK_COMPARE_LOW ? -1 : 1, 0);
    const TkFormula *direct = tk_formula_new(arena, relation ^ holds_for_nan, TK_SORT_TRUTH,
                                             operands[0], operands[1], NULL);
    return direct && holds_for_nan ? negate(arena, direct) : direct;
}

const TkFormula *tk_formula_test(TkArena *arena, TkOperator action, const TkFormula *first,
                                 const TkFormula *second) {
    if (first && action == TK_NOT)
        return negate(arena, first);
    if (first && second && (action == TK_AND || action == TK_OR)) {
        guint64 neutral = action == TK_AND;
        if (is_constant(first, neutral) || is_constant(second, !neutral))
            return second;
        if (is_constant(second, neutral) || is_constant(first, !neutral))
            return first;
    }
    gboolean is_with_zero = first && second && action <= TK_AT_MOST && is_constant(second, 0);
    const TkFormula *simpler = is_with_zero ? against_zero(arena, action, first) : NULL;
    return simpler ? simpler : tk_formula_new(arena, action, TK_SORT_TRUTH, first, second, NULL);
}

const TkFormula *tk_formula_flag(TkArena *arena, const TkFormula *truth) {
    return tk_formula_new(arena, TK_CHOOSE, 'I', truth, tk_formula_number(arena, 'I', 1),
                          tk_formula_number(arena, 'I', 0));
}
