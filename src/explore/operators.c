/* How formulas are written in Java and in SMT-LIB. The names that are not SMT-LIB's own are defined
 * in query.c. */
#include "explore/formula.h"

#include <math.h>
#include <string.h>

#define MINUS_ONE "#xffffffff"
#define ZERO "#x00000000"
#define ONE "#x00000001"
#define INT_SHIFT "$0 (bvand $1 #x0000001f))"
#define LONG_SHIFT "$0 ((_ zero_extend 32) (bvand $1 #x0000003f)))"
#define COMPARE "(ite (bvslt $0 $1) " MINUS_ONE " (ite (= $0 $1) " ZERO " " ONE "))"

const TkOperatorForms tk_operator_forms[TK_OPERATOR_COUNT] = {
    [TK_EQUAL] = {"$0 == $1", "(= $0 $1)", NULL, "(fp.eq $0 $1)"},
    [TK_UNEQUAL] = {"$0 != $1", "(distinct $0 $1)", NULL, "(not (fp.eq $0 $1))"},
    [TK_LESS] = {"$0 < $1", "(bvslt $0 $1)", NULL, "(fp.lt $0 $1)"},
    [TK_AT_LEAST] = {"$0 >= $1", "(bvsge $0 $1)", NULL, "(fp.geq $0 $1)"},
    [TK_GREATER] = {"$0 > $1", "(bvsgt $0 $1)", NULL, "(fp.gt $0 $1)"},
    [TK_AT_MOST] = {"$0 <= $1", "(bvsle $0 $1)", NULL, "(fp.leq $0 $1)"},
    [TK_ADD] = {"$0 + $1", "(bvadd $0 $1)", NULL, "(fp.add RNE $0 $1)"},
    [TK_SUBTRACT] = {"$0 - $1", "(bvsub $0 $1)", NULL, "(fp.sub RNE $0 $1)"},
    [TK_MULTIPLY] = {"$0 * $1", "(bvmul $0 $1)", NULL, "(fp.mul RNE $0 $1)"},
    [TK_DIVIDE] = {"$0 / $1", "(bvsdiv $0 $1)", NULL, "(fp.div RNE $0 $1)"},
    [TK_REMAINDER] = {"$0 % $1", "(bvsrem $0 $1)"},
    [TK_NEGATE] = {"-$0", "(bvneg $0)", NULL, "(fp.neg $0)"},
    [TK_SHIFT_LEFT] = {"$0 << $1", "(bvshl " INT_SHIFT, "(bvshl " LONG_SHIFT},
    [TK_SHIFT_RIGHT] = {"$0 >> $1", "(bvashr " INT_SHIFT, "(bvashr " LONG_SHIFT},
    [TK_SHIFT_UNSIGNED] = {"$0 >>> $1", "(bvlshr " INT_SHIFT, "(bvlshr " LONG_SHIFT},
    [TK_BITS_AND] = {"$0 & $1", "(bvand $0 $1)"},
    [TK_BITS_OR] = {"$0 | $1", "(bvor $0 $1)"},
    [TK_BITS_XOR] = {"$0 ^ $1", "(bvxor $0 $1)"},
    [TK_TO_BYTE] = {"(byte)$0", "((_ sign_extend 24) ((_ extract 7 0) $0))"},
    [TK_TO_CHAR] = {"(char)$0", "((_ zero_extend 16) ((_ extract 15 0) $0))"},
    [TK_TO_SHORT] = {"(short)$0", "((_ sign_extend 16) ((_ extract 15 0) $0))"},
    [TK_CONVERT] = {"($t)$0"},
    [TK_COMPARE_LOW] = {"compare($0, $1)", COMPARE, NULL,
                        "(ite (fp.gt $0 $1) " ONE " (ite (fp.eq $0 $1) " ZERO " " MINUS_ONE "))"},
    [TK_COMPARE_HIGH] = {"compare($0, $1)", COMPARE, NULL,
                         "(ite (fp.lt $0 $1) " MINUS_ONE " (ite (fp.eq $0 $1) " ZERO " " ONE "))"},
    [TK_ABSOLUTE] = {"Math.abs($0)", "(ite (bvslt $0 (bvsub $0 $0)) (bvneg $0) $0)", NULL,
                     "(fp.abs $0)"},
    [TK_MINIMUM] = {"Math.min($0, $1)", "(ite (bvslt $0 $1) $0 $1)", NULL,
                    "(ite (or (fp.isNaN $0) (fp.lt $0 $1) (and (fp.eq $0 $1) (fp.isNegative $0))) "
                    "$0 $1)"},
    [TK_MAXIMUM] = {"Math.max($0, $1)", "(ite (bvsgt $0 $1) $0 $1)", NULL,
                    "(ite (or (fp.isNaN $0) (fp.gt $0 $1) (and (fp.eq $0 $1) (fp.isPositive $0))) "
                    "$0 $1)"},
    [TK_ROOT] = {"Math.sqrt($0)", "(fp.sqrt RNE $0)"},
    [TK_IS_NAN] = {"isNaN($0)", "(fp.isNaN $0)"},
    [TK_NOT] = {"!$0", "(not $0)"},
    [TK_AND] = {"$0 && $1", "(and $0 $1)"},
    [TK_OR] = {"$0 || $1", "(or $0 $1)"},
    [TK_CHOOSE] = {"$0 ? $1 : $2", "(ite $0 $1 $2)"},
    [TK_LENGTH] = {"$0.length()", "(size $0)"},
    [TK_IS_EMPTY] = {"$0.isEmpty()", "(= (size $0) " ZERO ")"},
    [TK_CHARACTER_AT] = {"$0.charAt($1)", "(unit $0 $1)"},
    [TK_JOIN] = {"$0 + $1", "(splice $0 $1)"},
    [TK_PART] = {"$0.substring($1, $2)", "(part $0 $1 $2)"},
    [TK_REST] = {"$0.substring($1)", "(part $0 $1 (size $0))"},
    [TK_STARTS_WITH] = {"$0.startsWith($1)", "(lies $0 $1 " ZERO ")"},
    [TK_ENDS_WITH] = {"$0.endsWith($1)", "(lies $0 $1 (bvsub (size $0) (size $1)))"},
    [TK_CONTAINS] = {"$0.contains($1)", "(distinct (find $0 $1) " MINUS_ONE ")"},
    [TK_INDEX_OF] = {"$0.indexOf($1)", "(find $0 $1)"},
    [TK_EQUAL_IN_ANY_CASE] = {"$0.equalsIgnoreCase($1)", "(= (lower $0) (lower $1))"},
    [TK_HASH] = {"$0.hashCode()"},
};

void tk_number_append(GString *output, char sort, guint64 bits) {
    if (!tk_is_real(sort)) {
        g_string_append_printf(output, "%" G_GINT64_FORMAT, (gint64)bits);
        return;
    }
    double number = tk_real_of_bits(sort, bits);
    if (!isfinite(number)) {
        g_string_append(output, isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
        return;
    }
    /* The fewest digits that read back, with a point, as Prolog wants one. */
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    int digits = 1;
    do
        g_snprintf(text, sizeof text, "%.*e", digits++, number);
    while (tk_bits_of_real(sort, g_ascii_strtod(text, NULL)) != bits && digits <= DBL_DECIMAL_DIG);
    int exponent = (int)g_ascii_strtoll(strchr(text, 'e') + 1, NULL, 10);
    if (ABS(exponent) <= FLT_DIG)
        g_snprintf(text, sizeof text, "%.*f", MAX(1, digits - 1 - exponent), number);
    if (!strchr(text, 'e') && g_str_has_suffix(text, "0") && !g_str_has_suffix(text, ".0"))
        text[strlen(text) - 1] = '\0';
    g_string_append(output, text);
}

static void append_constant(GString *output, const TkFormula *formula) {
    if (formula->sort == TK_SORT_TEXT) {
        tk_units_append(g_string_append_c(output, '"'), formula->text);
        g_string_append_c(output, '"');
    } else if (formula->sort == TK_SORT_TRUTH) {
        g_string_append(output, formula->bits ? "true" : "false");
    } else {
        tk_number_append(output, formula->sort, formula->bits);
    }
}

static const char *type_name(char sort) {
    if (tk_is_real(sort))
        return sort == 'F' ? "float" : "double";
    return sort == 'J' ? "long" : "int";
}

static gboolean needs_brackets(const TkFormula *formula) {
    if (formula->action == TK_VARIABLE)
        return formula->sort == TK_SORT_TRUTH;
    return formula->action != TK_CONSTANT &&
           g_str_has_prefix(tk_operator_forms[formula->action].java, "$0 ");
}

void tk_formula_append(GString *output, const TkFormula *formula) {
    const char *form = tk_operator_forms[formula->action].java;
    if (formula->action == TK_CONSTANT)
        append_constant(output, formula);
    else if (formula->action == TK_VARIABLE) /* a truth says whether the input is null */
        g_string_append(g_string_append(output, formula->name),
                        formula->sort == TK_SORT_TRUTH ? " == null" : "");
    for (; form && *form; form++) {
        if (*form != '$') {
            g_string_append_c(output, *form);
        } else if (*++form == 't') {
            g_string_append(output, type_name(formula->sort));
        } else {
            const TkFormula *operand = formula->operands[*form - '0'];
            gboolean is_argument = form[1] == ',' || form[1] == ')';
            gboolean has_brackets = needs_brackets(operand) && !is_argument;
            tk_formula_append(g_string_append(output, has_brackets ? "(" : ""), operand);
            g_string_append(output, has_brackets ? ")" : "");
        }
    }
}
