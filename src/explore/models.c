/* The methods of strings, boxes, enums and dates that are functions of their arguments. */
#include "explore/machine.h"

#define STRING "java/lang/String"
#define OF_STRING "(Ljava/lang/String;)"

/* Its operands are what its arguments hold. TK_CONVERT stands for the one operand itself. */
typedef struct {
    const char *owner; /* how it starts */
    const char *name;
    const char *descriptor; /* how it starts */
    TkOperator action;
} Model;

static const Model models[] = {
    {STRING, "length", "()", TK_LENGTH},
    {STRING, "isEmpty", "()", TK_IS_EMPTY},
    {STRING, "charAt", "(I)", TK_CHARACTER_AT},
    {STRING, "concat", OF_STRING, TK_JOIN},
    {STRING, "substring", "(II)", TK_PART},
    {STRING, "substring", "(I)", TK_REST},
    {STRING, "startsWith", OF_STRING, TK_STARTS_WITH},
    {STRING, "endsWith", OF_STRING, TK_ENDS_WITH},
    {STRING, "contains", "(", TK_CONTAINS},
    {STRING, "indexOf", OF_STRING, TK_INDEX_OF},
    {STRING, "equalsIgnoreCase", "(", TK_EQUAL_IN_ANY_CASE},
    {STRING, "hashCode", "()", TK_HASH},
    {"java/lang/CharSequence", "length", "()", TK_LENGTH},
    {"java/lang/CharSequence", "charAt", "(I)", TK_CHARACTER_AT},
    {"java/lang/Math", "abs", "(", TK_ABSOLUTE},
    {"java/lang/Math", "min", "(", TK_MINIMUM},
    {"java/lang/Math", "max", "(", TK_MAXIMUM},
    {"java/lang/Math", "sqrt", "(", TK_ROOT},
    {"java/lang/Double", "isNaN", "(", TK_IS_NAN},
    {"java/lang/Float", "isNaN", "(", TK_IS_NAN},
    {"java/lang/Integer", "compare", "(", TK_COMPARE_LOW},
    {"java/lang/Integer", "compareTo", "(", TK_COMPARE_LOW},
    {"java/lang/Long", "compare", "(", TK_COMPARE_LOW},
    {"java/lang/Long", "compareTo", "(", TK_COMPARE_LOW},
    {"java/util/Date", "before", "(", TK_LESS},
    {"java/util/Date", "after", "(", TK_GREATER},
    {"java/util/Date", "compareTo", "(", TK_COMPARE_LOW},
    {"java/util/Date", "getTime", "()", TK_CONVERT},
    {"java/lang/", "valueOf", "(", TK_CONVERT},
    {"java/lang/", "toString", "()", TK_CONVERT},
    {"java/lang/", "booleanValue", "()", TK_CONVERT},
    {"java/lang/", "charValue", "()", TK_CONVERT},
    {"java/lang/Byte", "byteValue", "()", TK_CONVERT},
    {"java/lang/Short", "shortValue", "()", TK_CONVERT},
    {"java/lang/", "intValue", "()", TK_CONVERT},
    {"java/lang/", "longValue", "()", TK_CONVERT},
    {"java/lang/", "floatValue", "()", TK_CONVERT},
    {"java/lang/", "doubleValue", "()", TK_CONVERT},
    {"", "ordinal", "()I", TK_CONVERT},
    {NULL},
};

gboolean tk_has_symbolic_argument(const TkInvocation *invocation) {
    for (guint index = 0; index < invocation->count; index++) {
        if (tk_datum_is_symbolic(invocation->arguments[index]))
            return TRUE;
    }
    return FALSE;
}

static const Model *find_model(const TkInvocation *invocation) {
    const TkReference *callee = invocation->callee;
    const Model *model = models;
    while (model->owner && !(g_str_equal(callee->name, model->name) &&
                             g_str_has_prefix(callee->owner, model->owner) &&
                             g_str_has_prefix(callee->descriptor, model->descriptor)))
        model++;
    return model->owner && invocation->count <= 3 ? model : NULL;
}

static gboolean is_in_objects(const TkReference *callee, const char *name) {
    return g_str_equal(callee->owner, "java/util/Objects") && g_str_equal(callee->name, name);
}

/* From 0, the positions must rise to no more than the length, or for a character to less. */
static void decide_positions(TkMachine *machine, const TkInvocation *invocation, TkOperator last) {
    TkArena *arena = machine->arena;
    const TkObject *string = tk_object_of(invocation->arguments[0]);
    if (tk_object_sort(string) != TK_SORT_TEXT)
        return;
    const TkFormula *condition = tk_formula_number(arena, TK_SORT_TRUTH, TRUE);
    TkDatum lower = {'I'};
    gboolean holds = TRUE;
    for (guint index = 1; index <= invocation->count; index++) {
        gboolean is_length = index == invocation->count;
        TkDatum upper =
            is_length ? (TkDatum){'I', string->text.length} : invocation->arguments[index];
        if (is_length)
            tk_datum_derive(machine, &upper,
                            tk_formula_new(arena, TK_LENGTH, 'I',
                                           tk_content_formula(machine, invocation->arguments[0]),
                                           NULL, NULL),
                            NULL);
        TkOperator relation = is_length ? last : TK_AT_MOST;
        gboolean rises = tk_relation_holds(relation, (gint64)lower.bits, (gint64)upper.bits);
        const TkFormula *step =
            lower.formula || upper.formula
                ? tk_formula_test(arena, relation, tk_content_formula(machine, lower),
                                  tk_content_formula(machine, upper))
                : tk_formula_number(arena, TK_SORT_TRUTH, rises);
        condition = tk_formula_test(arena, TK_AND, condition, step);
        holds &= rises;
        lower = upper;
    }
    tk_decide(machine, condition, holds, TK_TRY_BOTH);
}

void tk_guard_call(TkMachine *machine, const TkInvocation *invocation) {
    if (!tk_has_symbolic_argument(invocation))
        return;
    if (is_in_objects(invocation->callee, "requireNonNull"))
        tk_decide(machine, tk_null_formula(machine, invocation->arguments[0]),
                  !invocation->arguments[0].object, TK_TRY_BOTH);
    const Model *model = find_model(invocation);
    if (!model || model->action == TK_CONVERT || model->action == TK_EQUAL_IN_ANY_CASE)
        return;
    for (guint index = 0; index < invocation->count; index++)
        tk_decide_dereference(machine, invocation->arguments[index]);
    if (model->action == TK_CHARACTER_AT || model->action == TK_PART || model->action == TK_REST)
        decide_positions(machine, invocation,
                         model->action == TK_CHARACTER_AT ? TK_LESS : TK_AT_MOST);
}

/* A model must not change what is held, but for widening or narrowing a box's number. */
static const TkFormula *carry_over(TkMachine *machine, const TkInvocation *invocation,
                                   TkDatum result) {
    const TkFormula *content = tk_content_formula(machine, invocation->arguments[0]);
    const TkObject *object = tk_object_of(result);
    char sort = result.kind == 'L' ? tk_object_sort(object) : result.kind;
    if (!content || invocation->count != 1 || content->sort == sort)
        return invocation->count == 1 ? content : NULL;
    if (result.kind == 'L' || content->sort == TK_SORT_TEXT)
        return NULL;
    return tk_formula_new(machine->arena, TK_CONVERT, sort, content, NULL, NULL);
}

static const TkFormula *apply(TkMachine *machine, const TkInvocation *invocation, TkOperator action,
                              TkDatum result) {
    if (action == TK_CONVERT)
        return carry_over(machine, invocation, result);
    const TkFormula *operands[3] = {0};
    for (guint index = 0; index < invocation->count; index++)
        operands[index] = tk_content_formula(machine, invocation->arguments[index]);
    gboolean is_test = g_str_has_suffix(invocation->callee->descriptor, "Z");
    char sort = is_test ? TK_SORT_TRUTH : result.kind == 'L' ? TK_SORT_TEXT : result.kind;
    const TkFormula *formula =
        tk_formula_new(machine->arena, action, sort, operands[0], operands[1], operands[2]);
    if (action == TK_EQUAL_IN_ANY_CASE)
        formula = tk_formula_test(
            machine->arena, TK_AND,
            tk_formula_test(machine->arena, TK_NOT,
                            tk_null_formula(machine, invocation->arguments[1]), NULL),
            formula);
    return is_test ? tk_formula_flag(machine->arena, formula) : formula;
}

/* The tests that null may pass; NULL for any other. */
static const TkFormula *test_of(TkMachine *machine, const TkInvocation *invocation) {
    const TkReference *callee = invocation->callee;
    const TkDatum *arguments = invocation->arguments;
    gboolean is_equals = invocation->has_receiver && g_str_equal(callee->name, "equals") &&
                         g_str_equal(callee->descriptor, "(Ljava/lang/Object;)Z");
    if (is_equals || is_in_objects(callee, "equals"))
        return tk_equality_formula(machine, arguments[0], arguments[1]);
    if (is_in_objects(callee, "isNull"))
        return tk_null_formula(machine, arguments[0]);
    if (is_in_objects(callee, "nonNull"))
        return tk_presence_formula(machine, arguments[0]);
    return NULL;
}

gboolean tk_model_call(TkMachine *machine, const TkInvocation *invocation, TkDatum *result) {
    if (!tk_has_symbolic_argument(invocation))
        return FALSE;
    if (is_in_objects(invocation->callee, "requireNonNull")) {
        *result = tk_datum_adopt(machine, invocation->arguments[0], *result);
        return TRUE;
    }
    const Model *model = find_model(invocation);
    const TkFormula *formula = model
                                   ? apply(machine, invocation, model->action, *result)
                                   : tk_formula_flag(machine->arena, test_of(machine, invocation));
    if (formula)
        tk_datum_derive(machine, result, formula, NULL);
    return formula != NULL;
}
