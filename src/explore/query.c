/* Text is one bit-vector: its length, and then its UTF-16 units with the first as the lowest, and
 * zeros after the last. That is exact for Java, and unlike the theory of strings it mixes well with
 * the integers, which are bit-vectors too. */
#include "explore/query.h"

#include <string.h>

enum {
    UNIT_BITS = 16,
    INPUT_BITS = UNIT_BITS * TK_LONGEST_INPUT_TEXT,
    /* The solver leaves what does not matter at 0, so a variable holds its units xor this. */
    FILLER = 'a',
    MODEST_NUMBER = 1000,
    MODEST_LENGTH = 16,
};

typedef struct {
    TkQuery query;
    GHashTable *numbers; /* of the formulas that are defined, from 1 */
    /* Nested lets. Z3 4.8 reads them far faster than as many definitions. */
    GString *bindings;
    guint binding_count;
    guint width; /* the units of a text */
    gboolean is_modest;
    gboolean has_defined[TK_OPERATOR_COUNT];
} Writer;

static const char *sort_name(char sort) {
    static const char *const names[] = {
        [TK_SORT_TRUTH] = "Bool", [TK_SORT_TEXT] = "Text", ['I'] = "(_ BitVec 32)",
        ['J'] = "(_ BitVec 64)",  ['F'] = "Float32",       ['D'] = "Float64"};
    return names[(guchar)sort];
}

static const char *to_real(char sort) {
    return sort == 'F' ? "(_ to_fp 8 24)" : "(_ to_fp 11 53)";
}

static guint bits_of(char sort) {
    return sort == 'J' || sort == 'D' ? 64 : 32;
}

static void define_text(const Writer *writer) {
    guint bits = UNIT_BITS * writer->width;
    g_string_append_printf(
        writer->query.text,
        "(define-sort N () (_ BitVec 32))\n"
        "(define-sort Units () (_ BitVec %1$u))\n"
        "(define-sort Text () (_ BitVec %2$u))\n"
        "(define-fun size ((s Text)) N ((_ extract %3$u %1$u) s))\n"
        "(define-fun units ((s Text)) Units ((_ extract %4$u 0) s))\n"
        "(define-fun span ((n N)) Units ((_ zero_extend %5$u) (concat ((_ extract 11 0) n) #x0)))\n"
        "(define-fun first ((u Units) (n N)) Text"
        " (concat n (bvand u (bvnot (bvshl (bvnot (_ bv0 %1$u)) (span n))))))\n"
        "(define-fun part ((s Text) (a N) (b N)) Text (first (bvlshr (units s) (span a)) (bvsub b "
        "a)))\n"
        "(define-fun unit ((s Text) (n N)) N"
        " ((_ zero_extend 16) ((_ extract 15 0) (bvlshr (units s) (span n)))))\n"
        "(define-fun splice ((s Text) (t Text)) Text (concat (bvadd (size s) (size t))"
        " (bvor (units s) (bvshl (units t) (span (size s))))))\n"
        "(define-fun lies ((s Text) (t Text) (n N)) Bool (and (bvsge n #x00000000)"
        " (bvsle (bvadd n (size t)) (size s))"
        " (= (first (bvlshr (units s) (span n)) (size t)) t)))\n",
        bits, bits + 32, bits + 31, bits - 1, bits - UNIT_BITS);
}

static void define_find(const Writer *writer) {
    GString *text = g_string_append(writer->query.text, "(define-fun find ((s Text) (t Text)) N");
    for (guint start = 0; start < writer->width; start++)
        g_string_append_printf(text, " (ite (lies s t #x%1$08x) #x%1$08x", start);
    g_autofree char *brackets = g_strnfill(writer->width + 1, ')');
    g_string_append_printf(text, " #xffffffff%s\n", brackets);
}

/* Of ASCII's letters only. */
static void define_lower(const Writer *writer) {
    GString *text = g_string_append(
        writer->query.text, "(define-fun low ((c (_ BitVec 16))) (_ BitVec 16)"
                            " (ite (and (bvuge c #x0041) (bvule c #x005a)) (bvor c #x0020) c))\n"
                            "(define-fun lower ((s Text)) Text (concat (size s)");
    for (guint start = UNIT_BITS * writer->width; start > 0; start -= UNIT_BITS)
        g_string_append_printf(text, " (low ((_ extract %u %u) s))", start - 1, start - UNIT_BITS);
    g_string_append(text, "))\n");
}

static void append_whole(GString *text, char sort, guint64 bits) {
    g_string_append_printf(text, "#x%0*" G_GINT64_MODIFIER "x", (int)bits_of(sort) / 4,
                           bits_of(sort) == 32 ? (guint32)bits : bits);
}

static void append_constant(const Writer *writer, const TkFormula *formula) {
    GString *text = writer->bindings;
    if (formula->sort == TK_SORT_TRUTH) {
        g_string_append(text, formula->bits ? "true" : "false");
    } else if (formula->sort == TK_SORT_TEXT) {
        append_whole(text, 'I', formula->text.length);
        for (guint index = writer->width; index-- > 0;)
            g_string_append_printf(text, "%04x",
                                   index < formula->text.length ? formula->text.units[index] : 0);
    } else if (tk_is_real(formula->sort)) {
        g_string_append_printf(text, "(%s ", to_real(formula->sort));
        append_whole(text, formula->sort, formula->bits);
        g_string_append_c(text, ')');
    } else {
        append_whole(text, formula->sort, formula->bits);
    }
}

static void append_each_unit(GString *text, gunichar2 unit) {
    g_string_append_printf(text, "((_ repeat %d) #x%04x)", TK_LONGEST_INPUT_TEXT, unit);
}

static void declare_text(const Writer *writer, guint number) {
    GString *text = writer->query.text;
    g_string_append_printf(text,
                           "(declare-const v%1$u N)\n(declare-const u%1$u (_ BitVec %2$d))\n"
                           "(assert (bvule v%1$u #x%3$08x))\n"
                           "(define-fun f%1$u () Text (first ((_ zero_extend %4$u) (bvxor u%1$u ",
                           number, INPUT_BITS,
                           writer->is_modest ? MODEST_LENGTH : TK_LONGEST_INPUT_TEXT,
                           UNIT_BITS * writer->width - INPUT_BITS);
    append_each_unit(text, FILLER);
    g_string_append_printf(text, ")) v%u))\n", number);
    if (writer->is_modest) {
        g_string_append_printf(text, "(assert (= u%1$u (bvand u%1$u ", number);
        append_each_unit(text, 0x7f);
        g_string_append(text, ")))\n");
    }
    g_string_append_printf(writer->query.question, " u%u", number);
}

static void declare_whole(const Writer *writer, const TkFormula *variable, guint number) {
    GString *text = writer->query.text;
    gboolean has_bounds = variable->low || variable->high;
    if (!has_bounds && !writer->is_modest)
        return;
    g_string_append_printf(text, "(assert (or (and (bvsge v%u ", number);
    append_whole(text, variable->sort, has_bounds ? variable->low : -MODEST_NUMBER);
    g_string_append_printf(text, ") (bvsle v%u ", number);
    append_whole(text, variable->sort, has_bounds ? variable->high : MODEST_NUMBER);
    g_string_append_printf(text, ")) (= v%u ", number);
    append_whole(text, variable->sort, variable->bits);
    g_string_append(text, ")))\n");
}

/* A real is declared by its bits, so that every value comes back in hexadecimal. */
static void declare(const Writer *writer, const TkFormula *variable, guint number) {
    GString *text = writer->query.text;
    char sort = variable->sort;
    g_ptr_array_add(writer->query.variables, (gpointer)variable);
    g_string_append_printf(writer->query.question, " v%u", number);
    if (sort == TK_SORT_TEXT) {
        declare_text(writer, number);
    } else if (tk_is_real(sort)) {
        g_string_append_printf(
            text,
            "(declare-const v%1$u (_ BitVec %2$u))\n(define-fun f%1$u () %3$s (%4$s v%1$u))\n",
            number, bits_of(sort), sort_name(sort), to_real(sort));
        if (writer->is_modest)
            g_string_append_printf(text, "(assert (fp.leq (fp.abs f%u) (%s RNE %d.0)))\n", number,
                                   to_real(sort), MODEST_NUMBER);
    } else {
        g_string_append_printf(text,
                               "(declare-const v%1$u %2$s)\n(define-fun f%1$u () %2$s v%1$u)\n",
                               number, sort_name(sort));
        if (sort != TK_SORT_TRUTH)
            declare_whole(writer, variable, number);
    }
}

/* Java makes NaN 0, and gives the nearest bound for what does not fit. */
static char *conversion_form(char from, char to) {
    if (tk_is_real(to))
        return g_strdup_printf("(%s RNE $0)", to_real(to));
    if (!tk_is_real(from))
        return g_strdup(to == 'J' ? "((_ sign_extend 32) $0)" : "((_ extract 31 0) $0)");
    return g_strdup_printf(
        "(ite (fp.isNaN $0) (_ bv0 %1$u) (ite (fp.lt (fp.abs $0) (%2$s RNE %3$s.0))"
        " ((_ fp.to_sbv %1$u) RTZ $0) (bvsub (_ bv%3$s %1$u)"
        " (ite (fp.isNegative $0) (_ bv0 %1$u) (_ bv1 %1$u)))))",
        bits_of(to), to_real(from), to == 'J' ? "9223372036854775808" : "2147483648");
}

static char *operator_form(const TkFormula *formula) {
    const TkOperatorForms *forms = &tk_operator_forms[formula->action];
    char sort = formula->operands[0]->sort;
    if (formula->action == TK_CONVERT)
        return conversion_form(sort, formula->sort);
    const char *own = tk_is_real(sort) ? forms->for_reals : sort == 'J' ? forms->for_longs : NULL;
    return g_strdup(own ? own : forms->solver);
}

static void define_helpers(Writer *writer, TkOperator action) {
    action = action == TK_CONTAINS ? TK_INDEX_OF : action;
    if (action == TK_INDEX_OF && !writer->has_defined[action])
        define_find(writer);
    if (action == TK_EQUAL_IN_ANY_CASE && !writer->has_defined[action])
        define_lower(writer);
    writer->has_defined[action] = TRUE;
}

static guint define(Writer *writer, const TkFormula *formula) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(writer->numbers, formula));
    if (number)
        return number;
    guint operands[G_N_ELEMENTS(formula->operands)] = {0};
    for (gsize index = 0; index < G_N_ELEMENTS(operands) && formula->operands[index]; index++)
        operands[index] = define(writer, formula->operands[index]);
    number = g_hash_table_size(writer->numbers) + 1;
    g_hash_table_insert(writer->numbers, (gpointer)formula, GUINT_TO_POINTER(number));
    if (formula->action == TK_VARIABLE) {
        declare(writer, formula, number);
        return number;
    }
    define_helpers(writer, formula->action);
    GString *text = writer->bindings;
    g_string_append_printf(text, "(let ((f%u ", number);
    writer->binding_count++;
    g_autofree char *form = formula->action == TK_CONSTANT ? NULL : operator_form(formula);
    if (!form)
        append_constant(writer, formula);
    for (const char *next = form; next && *next; next++) {
        if (*next == '$')
            g_string_append_printf(text, "f%u", operands[*++next - '0']);
        else
            g_string_append_c(text, *next);
    }
    g_string_append(text, "))\n");
    return number;
}

/* 0 if it has no text. */
static guint width_of(const TkFormula *formula) {
    guint width = formula->sort == TK_SORT_TEXT ? MAX(formula->capacity, TK_LONGEST_INPUT_TEXT) : 0;
    for (gsize index = 0; index < G_N_ELEMENTS(formula->operands) && formula->operands[index];
         index++) {
        guint own = width_of(formula->operands[index]);
        width = MAX(width, own);
    }
    return width;
}

TkQuery tk_query_write(const GPtrArray *conditions, gboolean is_modest) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) bindings = g_string_new(NULL);
    g_autoptr(GString) all = g_string_new(NULL);
    Writer writer = {{g_string_new(NULL), g_string_new("(get-value ("), g_ptr_array_new()},
                     numbers,
                     bindings,
                     .is_modest = is_modest};
    for (guint index = 0; index < conditions->len; index++) {
        guint own = width_of(conditions->pdata[index]);
        writer.width = MAX(writer.width, own);
    }
    if (writer.width > 0)
        define_text(&writer);
    for (guint index = 0; index < conditions->len; index++) {
        guint number = define(&writer, conditions->pdata[index]);
        g_string_append_printf(all, " f%u", number);
    }
    g_autofree char *brackets = g_strnfill(writer.binding_count, ')');
    g_string_append_printf(writer.query.text, "(assert %s(and true%s)%s)\n", bindings->str,
                           all->str, brackets);
    g_string_append(writer.query.question, "))");
    return writer.query;
}

void tk_query_clear(TkQuery *query) {
    g_string_free(query->text, TRUE);
    g_string_free(query->question, TRUE);
    g_ptr_array_unref(query->variables);
}

static const TkFormula *read_text(guint64 length, const char *digits, TkArena *arena) {
    const gsize unit_digits = UNIT_BITS / 4;
    gunichar2 units[TK_LONGEST_INPUT_TEXT];
    if (length > TK_LONGEST_INPUT_TEXT || strlen(digits) != strlen("#x") + INPUT_BITS / 4)
        return NULL;
    for (guint index = 0; index < length; index++) {
        g_autofree char *own =
            g_strndup(digits + strlen(digits) - unit_digits * (index + 1), unit_digits);
        units[index] = g_ascii_strtoull(own, NULL, 16) ^ FILLER;
    }
    return tk_formula_text(arena, (TkUnits){units, length});
}

GHashTable *tk_query_read(const TkQuery *query, const char *answer, TkArena *arena) {
    g_auto(GStrv) words = g_strsplit_set(answer, "() \n", -1);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (GStrv word = words; *word; word++) {
        if (**word == '#' || g_str_equal(*word, "true") || g_str_equal(*word, "false"))
            g_ptr_array_add(values, *word);
    }
    g_autoptr(GHashTable) solution = g_hash_table_new(NULL, NULL);
    for (guint index = 0, next = 0; index < query->variables->len; index++) {
        const TkFormula *variable = query->variables->pdata[index];
        gboolean is_text = variable->sort == TK_SORT_TEXT;
        if (!g_str_has_prefix(answer, "((") || next + is_text >= values->len)
            return NULL;
        const char *word = values->pdata[next++];
        guint64 bits =
            *word == '#' ? g_ascii_strtoull(word + strlen("#x"), NULL, 16) : *word == 't';
        const TkFormula *value = is_text ? read_text(bits, values->pdata[next++], arena)
                                         : tk_formula_number(arena, variable->sort, bits);
        if (!value)
            return NULL;
        g_hash_table_insert(solution, (gpointer)variable, (gpointer)value);
    }
    return g_steal_pointer(&solution);
}
