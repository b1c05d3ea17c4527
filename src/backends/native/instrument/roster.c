#include "backends/native/instrument/roster.h"

#include "backends/native/wire/recording.h"
#include "util/strings.h"

#define LIST ".Ltestkin_roster"
/* Every kind of Unity's runners has or calls one of the first, and before any test one of the
 * second. */
#define UNITY_RUNNERS "UnityDefaultTestRun UnityTestRunner UnityConcludeTest"
#define UNITY_STARTS "UnityBegin UnityDefaultTestRun UnityTestRunner _setjmp"

typedef struct {
    GHashTable *called;
    GHashTable *pointed_at;
    GPtrArray *strings;
} Uses;

/* NULL unless it is a call, or a jump in place of one. */
static char *callee_of(const TkLine *line) {
    gboolean is_transfer =
        line->kind == TK_LINE_INSTRUCTION &&
        (g_str_has_prefix(line->word, "call") || g_str_has_prefix(line->word, "jmp"));
    return is_transfer ? tk_assembly_first_symbol(line->operands) : NULL;
}

static gboolean is_one_of(const char *symbol, const char *choices) {
    return symbol && tk_is_one_of(symbol, strlen(symbol), choices);
}

static gboolean runs_unity(const TkAssembly *assembly) {
    for (guint index = 0; index < assembly->lines->len; index++) {
        const TkLine *line = tk_assembly_line(assembly, index);
        g_autofree char *callee = strstr(line->text, "Unity") ? callee_of(line) : NULL;
        if (is_one_of(line->kind == TK_LINE_LABEL ? line->word : callee, UNITY_RUNNERS))
            return TRUE;
    }
    return FALSE;
}

static void note_uses(const Uses *uses, const TkLine *line) {
    const char *cursor = line->operands;
    char *callee = callee_of(line);
    if (callee) {
        g_hash_table_add(uses->called, callee);
    } else if (line->kind == TK_LINE_DATA && *cursor == '"') {
        g_ptr_array_add(uses->strings, g_strndup(cursor + 1, strcspn(cursor + 1, "\"")));
    } else if (line->kind == TK_LINE_INSTRUCTION || line->kind == TK_LINE_DATA) {
        for (char *symbol = NULL; (symbol = tk_assembly_next_symbol(&cursor));)
            g_hash_table_add(uses->pointed_at, symbol);
    }
}

static gboolean is_used(const Uses *uses, const char *symbol) {
    return g_hash_table_contains(uses->called, symbol) ||
           g_hash_table_contains(uses->pointed_at, symbol);
}

/* `title` holds nothing that needs an escape. */
static void add_entry(GString *list, const char *symbol, const char *title, TkWireRole role) {
    if (title)
        g_string_append_printf(list, "\t.pushsection .rodata\n1:\t.string \"%s\"\n\t.popsection\n",
                               title);
    g_string_append_printf(list, "\t.quad %s, %s, %d\n", symbol, title ? "1b" : "0", role);
}

/* "TEST(group, name)" stands for TEST_group_name_, between its group's two fixtures. */
static void add_fixture_test(GString *list, const Uses *uses, const char *title) {
    g_auto(GStrv) parts = g_regex_split_simple("^TEST\\((\\w+), (\\w+)\\)$", title, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3)
        return;
    g_autofree char *body = g_strdup_printf("TEST_%s_%s_", parts[1], parts[2]);
    g_autofree char *setup = g_strdup_printf("TEST_%s_SETUP", parts[1]);
    g_autofree char *teardown = g_strdup_printf("TEST_%s_TEAR_DOWN", parts[1]);
    if (!is_used(uses, body) || !is_used(uses, setup) || !is_used(uses, teardown))
        return;
    add_entry(list, body, title, TK_WIRE_TEST_FUNCTION);
    add_entry(list, setup, NULL, TK_WIRE_SETUP);
    add_entry(list, teardown, NULL, TK_WIRE_TEARDOWN);
}

/* A runner has each test's name as a string, with any arguments, beside its address. Only the
 * oldest, and those for tests with arguments, call it directly. */
static void add_test(GString *list, const Uses *uses, const char *text) {
    g_autofree char *symbol = g_strndup(text, strcspn(text, "("));
    gboolean is_pointed_at =
        g_str_equal(symbol, text) && g_hash_table_contains(uses->pointed_at, symbol);
    if (g_str_has_prefix(text, "TEST("))
        add_fixture_test(list, uses, text);
    else if ((is_pointed_at && *symbol != '.') ||
             (g_str_has_prefix(symbol, "test") && is_used(uses, symbol)))
        add_entry(list, symbol, NULL, TK_WIRE_TEST_FUNCTION);
}

char *tk_roster_of_unity(const TkAssembly *assembly) {
    if (!runs_unity(assembly))
        return NULL;
    g_autoptr(GHashTable) called = tk_string_table_new();
    g_autoptr(GHashTable) pointed_at = tk_string_table_new();
    g_autoptr(GPtrArray) strings = tk_strings_new();
    Uses uses = {called, pointed_at, strings};
    for (guint index = 0; index < assembly->lines->len; index++)
        note_uses(&uses, tk_assembly_line(assembly, index));
    GString *list = g_string_new("\t.data\n\t.balign 8\n" LIST ":\n");
    for (guint index = 0; index < strings->len; index++) {
        if (!g_hash_table_contains(assembly->data_labels, strings->pdata[index]))
            add_test(list, &uses, strings->pdata[index]);
    }
    if (is_used(&uses, "setUp"))
        add_entry(list, "setUp", NULL, TK_WIRE_SETUP);
    if (is_used(&uses, "tearDown"))
        add_entry(list, "tearDown", NULL, TK_WIRE_TEARDOWN);
    add_entry(list, "0", NULL, TK_WIRE_OUTSIDE);
    return g_string_free(list, FALSE);
}

void tk_roster_write_call(GString *output, const TkLine *line, gboolean has_unity_roster) {
    g_autofree char *callee = callee_of(line);
    if (has_unity_roster && is_one_of(callee, UNITY_STARTS))
        g_string_append(output, "\tleaq " LIST "(%rip), %r11\n\tcall __testkin_note_list\n");
    else if (is_one_of(callee, "_cmocka_run_group_tests"))
        g_string_append(output, "\tcall __testkin_note_cmocka\n");
    else if (is_one_of(callee, "_tcase_add_test"))
        g_string_append(output, "\tcall __testkin_note_check\n");
    else if (is_one_of(callee, "tcase_add_checked_fixture"))
        g_string_append(output, "\tcall __testkin_note_fixtures\n");
}
