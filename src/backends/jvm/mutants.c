#include "backends/jvm/mutants.h"

#include "backends/jvm/classfile/descriptor.h"
#include "backends/jvm/classfile/mutations.h"
#include "backends/jvm/classfile/plan.h"
#include "backends/jvm/names.h"
#include "backends/jvm/text.h"

enum {
    LONGEST_QUOTE = 24
};

typedef struct {
    const TkBytecode *code;
    const TkOperation *operation;
    TkMutation mutation;
    const char *line; /* of the source, up to a newline; or empty */
} Subject;

static TkMember member_of(const Subject *subject, const TkOperation *operation) {
    return tk_class_member(subject->code->class, tk_operation_constant(operation));
}

/* Such as `size()`, `count` or `new Order()`; NULL if the operation names nothing. */
static char *quote_named(const Subject *subject, const TkOperation *operation) {
    TkLocalUse use = tk_operation_local(operation);
    if (use.is_load || use.is_store) {
        g_autofree char *local = tk_java_local_name(subject->code->class, subject->code->method,
                                                    use.local, operation->offset);
        return local ? g_strdup_printf("`%s`", local) : NULL;
    }
    if (operation->opcode == TK_OP_INSTANCEOF)
        return g_strdup("`instanceof`");
    if (operation->opcode < TK_OP_GETSTATIC || operation->opcode > TK_OP_INVOKEINTERFACE)
        return NULL;
    TkMember member = member_of(subject, operation);
    g_autofree char *name = tk_text_equals(member.name, "<init>")
                                ? tk_java_method_name(member.owner, member.name)
                                : tk_java_text(member.name);
    return g_strdup_printf("`%s%s`", name, tk_is_call(operation->opcode) ? "()" : "");
}

static gboolean line_has(const Subject *subject, const char *sign) {
    g_autofree char *spaced = g_strdup_printf(" %s ", sign);
    return g_strstr_len(subject->line, (gssize)strcspn(subject->line, "\n"), spaced) != NULL;
}

/* javac mostly jumps if the condition in the source is false, but not so before an ||. */
static gboolean source_negates(const Subject *subject, const char *const *signs) {
    return line_has(subject, signs[0]) != line_has(subject, signs[1])
               ? line_has(subject, signs[1])
               : tk_plan_jumps_if_it_holds(subject->operation->opcode);
}

static gboolean tests_boolean(const Subject *subject) {
    const TkOperation *operation = subject->operation;
    if (operation->opcode > TK_OP_IFEQ + 1 || operation->starts_block)
        return FALSE;
    TkCursor type = member_of(subject, operation - 1).descriptor;
    gboolean is_compared = line_has(subject, "==") || line_has(subject, "!=");
    return operation[-1].opcode == TK_OP_INSTANCEOF ||
           (tk_cursor_left(&type) > 0 ? type.end[-1] == 'Z' : !is_compared);
}

static char *describe_branch(const Subject *subject) {
    /* Of each relation: itself, its negation, and both of those when shifted. */
    static const char *const signs[][4] = {[TK_RELATION_EQUAL] = {"==", "!="},
                                           [TK_RELATION_LESS] = {"<", ">=", "<=", ">"},
                                           [TK_RELATION_GREATER] = {">", "<=", ">=", "<"},
                                           [TK_RELATION_SAME] = {"==", "!="}};
    TkMutationKind kind = subject->mutation.kind;
    if (tests_boolean(subject)) {
        g_autofree char *named = quote_named(subject, subject->operation - 1);
        return g_strdup_printf("%s is %s", named ? named : "a condition",
                               kind == TK_MUTATION_NEGATED ? "negated"
                               : kind == TK_MUTATION_NEVER ? "always true"
                                                           : "never true");
    }
    const char *const *own = signs[tk_plan_relation(subject->operation->opcode)];
    gboolean negates = source_negates(subject, own);
    const char *operand = subject->operation->opcode >= TK_OP_IFNULL ? " null" : "";
    if (kind <= TK_MUTATION_ALWAYS)
        return g_strdup_printf("`%s%s` is %s true", own[negates], operand,
                               (kind == TK_MUTATION_ALWAYS) != negates ? "always" : "never");
    return g_strdup_printf("`%s%s` becomes `%s%s`", own[negates], operand,
                           own[kind == TK_MUTATION_SHIFTED ? 2 + negates : !negates], operand);
}

static const char *operator_sign(guint opcode) {
    static const char *const sums[] = {"+", "-", "*", "/", "%", "-"};
    static const char *const bits[] = {"<<", ">>", ">>>", "&", "|", "^"};
    return opcode < TK_OP_ISHL ? sums[(opcode - TK_OP_IADD) / 4] : bits[(opcode - TK_OP_ISHL) / 2];
}

/* A character is a number to the JVM, so only the source can tell that one was meant. */
static char *spell_number(TkNumber number, gboolean is_character) {
    if (is_character && number.integer >= ' ' && number.integer <= '~')
        return g_strdup_printf("'%c'", (char)number.integer);
    return number.kind == 'I' || number.kind == 'J'
               ? g_strdup_printf("%" G_GINT64_FORMAT, number.integer)
               : g_strdup_printf("%g", number.real);
}

static char *describe_number(const Subject *subject) {
    TkNumber number = tk_operation_number(subject->code->class, subject->operation);
    gssize length = (gssize)strcspn(subject->line, "\n");
    if (number.kind == 'I' && (number.integer == 0 || number.integer == 1) &&
        g_strstr_len(subject->line, length, number.integer ? "true" : "false"))
        return g_strdup(number.integer ? "`true` becomes `false`" : "`false` becomes `true`");
    g_autofree char *quoted = spell_number(number, TRUE);
    gboolean is_character = g_strstr_len(subject->line, length, quoted) != NULL;
    g_autofree char *before = spell_number(number, is_character);
    g_autofree char *after = spell_number(tk_mutated_number(number), is_character);
    return g_strdup_printf("%s becomes %s", before, after);
}

static char *describe_text(const Subject *subject) {
    g_autofree char *text =
        tk_java_text(tk_operation_text(subject->code->class, subject->operation));
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_QUOTE));
    g_autoptr(GString) beyond_ascii = g_string_new(NULL);
    for (const char *next = start; *next; next++)
        g_string_append_len(beyond_ascii, next, (guchar)*next > SCHAR_MAX);
    g_autofree char *escaped = g_strescape(start, beyond_ascii->str);
    return *text ? g_strdup_printf("`\"%s%s\"` loses its first character", escaped,
                                   strlen(start) < strlen(text) ? "..." : "")
                 : g_strdup("`\"\"` becomes `\"x\"`");
}

static char *describe_case(const Subject *subject) {
    const TkBytecode *code = subject->code;
    TkTarget target = tk_bytecode_target(code, subject->operation, subject->mutation.detail);
    return g_strdup_printf(subject->mutation.kind == TK_MUTATION_NO_CASE
                               ? "a case that leads to line %u is left out"
                               : "the switch always goes to line %u",
                           code->operations[target.operation].line);
}

static const char *zero_of(TkCursor type) {
    return tk_descriptor_letter(type) == 'Z' ? "false"
           : tk_descriptor_kind(type) == 'L' ? "null"
                                             : "0";
}

static char *describe_call(const Subject *subject) {
    g_autofree char *named = quote_named(subject, subject->operation);
    const char *call = named ? named : "a `+` of strings";
    TkCursor descriptor = member_of(subject, subject->operation).descriptor;
    TkCursor result = tk_descriptor_result(descriptor);
    TkCursor last = {0};
    for (TkCursor type; type = tk_descriptor_next(&descriptor), tk_cursor_left(&type) > 0;)
        last = type;
    guint8 next = subject->operation[1].opcode;
    switch (subject->mutation.kind) {
    case TK_MUTATION_RECEIVER:
        return g_strdup_printf("%s becomes its receiver", call);
    case TK_MUTATION_ARGUMENT:
        return g_strdup_printf("%s becomes its argument %u", call, subject->mutation.detail + 1);
    case TK_MUTATION_ZERO_ARGUMENT:
        return g_strdup_printf("%s gets %s for its last argument", call, zero_of(last));
    case TK_MUTATION_NOTHING_MADE:
        return g_strdup_printf("%s becomes null", call);
    default:
        return tk_descriptor_letter(result) == 'V' || next == TK_OP_POP || next == TK_OP_POP2
                   ? g_strdup_printf("%s is left out", call)
                   : g_strdup_printf("%s becomes %s", call, zero_of(result));
    }
}

static char *describe_store(const Subject *subject) {
    g_autofree char *named = quote_named(subject, subject->operation);
    const char *target = named                                           ? named
                         : tk_is_array_store(subject->operation->opcode) ? "an element"
                                                                         : "a variable";
    return g_strdup_printf(subject->mutation.kind == TK_MUTATION_REVERSED
                               ? "%s counts the other way"
                               : "the assignment to %s is left out",
                           target);
}

static char *describe(const Subject *subject) {
    guint8 opcode = subject->operation->opcode;
    TkMutation mutation = subject->mutation;
    if (mutation.kind <= TK_MUTATION_SHIFTED)
        return describe_branch(subject);
    switch (mutation.kind) {
    case TK_MUTATION_NARROWED:
        return g_strdup("a comparison is narrowed to 32 bits");
    case TK_MUTATION_OPERATOR:
        return g_strdup_printf("`%s` becomes `%s`", operator_sign(opcode),
                               operator_sign(mutation.detail));
    case TK_MUTATION_LEFT_OPERAND:
        return g_strdup_printf("`%s` is left out", operator_sign(opcode));
    case TK_MUTATION_NUMBER:
        return describe_number(subject);
    case TK_MUTATION_TEXT:
        return describe_text(subject);
    case TK_MUTATION_NO_CASE:
    case TK_MUTATION_FIRST_CASE:
        return describe_case(subject);
    case TK_MUTATION_ZERO_RESULT:
        return g_strconcat("the result becomes ",
                           zero_of(tk_descriptor_result(subject->code->method->descriptor)), NULL);
    case TK_MUTATION_TRUE_RESULT:
        return g_strdup("the result becomes true");
    case TK_MUTATION_EMPTY_RESULT:
        return g_strconcat("the result becomes ", tk_empty_results[mutation.detail].words, NULL);
    default:
        return tk_is_call(opcode) ? describe_call(subject) : describe_store(subject);
    }
}

/* The start of each line, after an empty one for line 0. */
static GPtrArray *split_lines(const TkSource *source) {
    GPtrArray *lines = g_ptr_array_new();
    g_ptr_array_add(lines, "");
    for (char *next = source ? source->text->str : NULL; next;) {
        g_ptr_array_add(lines, next);
        next = strchr(next, '\n');
        next = next ? next + 1 : NULL;
    }
    return lines;
}

void tk_java_mutants_list(TkInventory *inventory, const TkBytecode *code, const guint32 *blocks) {
    const char *file = tk_sites_get(inventory->sites, blocks[0])->function->file;
    g_autoptr(GPtrArray) lines =
        split_lines(g_hash_table_lookup(tk_sites_sources(inventory->sites), file));
    TkMutations mutations = tk_mutations_find(code);
    for (guint32 index = 0; index < tk_mutations_count(&mutations); index++) {
        TkMutation mutation = tk_mutations_get(&mutations, index);
        const TkOperation *operation = &code->operations[mutation.operation];
        guint32 site = blocks[operation->block];
        g_autofree char *name =
            g_strdup_printf("%s:%" G_GUINT64_FORMAT, tk_sites_get(inventory->sites, site)->name,
                            tk_mutation_key(&mutations, index));
        g_autofree char *change =
            describe(&(Subject){code, operation, mutation,
                                lines->pdata[operation->line < lines->len ? operation->line : 0]});
        tk_mutants_put(inventory->mutants,
                       &(TkMutant){.name = name, site, {file, operation->line}, change});
    }
    tk_mutations_clear(&mutations);
}
