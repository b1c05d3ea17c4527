/* Reads invokes/9, exception/2, endpoint/4 and mark/5 (docs/facts.md). */
#include "formats/formats.h"
#include "formats/prolog_writer.h"
#include "util/error.h"

#include <string.h>

enum {
    MOST_ARGUMENTS = 9
};

typedef struct {
    TkSuite *suite;
    GPtrArray *warnings;
    GString *text;
    TkPrologReader *file;
    TkTest *test;       /* of the latest fact */
    guint64 fact_count; /* these two in the file at hand */
    gboolean has_warned;
} Reader;

typedef gboolean FactReader(Reader *reader, TkFacts *facts, const TkPrologTerm **arguments,
                            GError **error);

/* The text lasts until the next is made. */
static const char *format_term(Reader *reader, const TkPrologTerm *term) {
    tk_prolog_append_term(g_string_truncate(reader->text, 0), term);
    return reader->text->str;
}

/* Much of a fact is as in the one before it, and comparing is quicker than hashing. */
static const char *keep_like(TkFacts *facts, const char *text, const char *previous) {
    return previous && g_str_equal(text, previous) ? previous : tk_facts_keep(facts, text);
}

static gboolean is_whole_number(const TkPrologTerm *term) {
    return term->kind == TK_TERM_NUMBER && !strchr(term->text, '.');
}

/* NULL unless they are all whole numbers. */
static const char *keep_path(Reader *reader, TkFacts *facts, const TkPrologTerm *list) {
    g_string_truncate(reader->text, 0);
    for (const TkPrologTerm *point = tk_term_first_part(list); point < tk_term_next(list);
         point++) {
        if (!is_whole_number(point))
            return NULL;
        g_string_append_c(g_string_append(reader->text, point->text), ',');
    }
    return tk_facts_keep(facts, reader->text->str);
}

static const char *keep_parameters(Reader *reader, TkFacts *facts, const TkPrologTerm *list) {
    GString *text = g_string_truncate(reader->text, 0);
    for (const TkPrologTerm *each = tk_term_first_part(list); each < tk_term_next(list);
         each = tk_term_next(each)) {
        /* A compound whose name needs quotes must not pass for an atom. */
        if (each->kind == TK_TERM_ATOM)
            g_string_append(g_string_append_c(text, TK_PARAMETER_TEXT), each->text);
        else
            tk_prolog_append_term(g_string_append(text, each->kind == TK_TERM_COMPOUND ? " " : ""),
                                  each);
        g_string_append_c(text, TK_PARAMETER_END);
    }
    return tk_facts_keep(facts, text->str);
}

/* Of a call or a mark. */
static gboolean read_place(Reader *reader, TkFacts *facts, const TkPrologTerm **arguments,
                           const char **path, gint64 *sequence, GError **error) {
    *path = keep_path(reader, facts, arguments[1]);
    if (!*path)
        return tk_prolog_fail(reader->file, error, "the branching points must be whole numbers");
    return g_ascii_string_to_signed(arguments[2]->text, 10, G_MININT64, G_MAXINT64, sequence,
                                    NULL) ||
           tk_prolog_fail(reader->file, error,
                          "the sequence number must be whole and fit in 64 bits");
}

static gboolean read_mark(Reader *reader, TkFacts *facts, const TkPrologTerm **arguments,
                          GError **error) {
    TkMark mark = {.kind = arguments[3]->text, .text = arguments[4]->text};
    if (!read_place(reader, facts, arguments, &mark.path, &mark.sequence, error))
        return FALSE;
    tk_facts_add_mark(facts, mark);
    return TRUE;
}

static gboolean read_call(Reader *reader, TkFacts *facts, const TkPrologTerm **arguments,
                          GError **error) {
    TkCall call = {0};
    if (!read_place(reader, facts, arguments, &call.path, &call.sequence, error))
        return FALSE;
    TkCall previous =
        facts->calls->len > 0 ? *tk_call_at(facts->calls, facts->calls->len - 1) : (TkCall){0};
    call.caller = keep_like(facts, arguments[3]->text, previous.caller);
    call.program_point = tk_facts_keep(facts, format_term(reader, arguments[4]));
    call.frame_epoch = tk_facts_keep(facts, format_term(reader, arguments[5]));
    call.condition = keep_like(facts, format_term(reader, arguments[6]), previous.condition);
    call.callee = tk_facts_keep(facts, arguments[7]->text);
    call.parameters = keep_parameters(reader, facts, arguments[8]);
    g_array_append_val(facts->calls, call);
    return TRUE;
}

static gboolean read_exception(Reader *reader, TkFacts *facts, const TkPrologTerm **arguments,
                               G_GNUC_UNUSED GError **error) {
    g_ptr_array_add(facts->exceptions,
                    (char *)tk_facts_keep(facts, format_term(reader, arguments[1])));
    return TRUE;
}

static gboolean read_endpoint(G_GNUC_UNUSED Reader *reader, TkFacts *facts,
                              const TkPrologTerm **arguments, G_GNUC_UNUSED GError **error) {
    g_autofree char *method = g_ascii_strup(arguments[2]->text, -1);
    g_autofree char *caller = tk_call_short_name(arguments[1]->text);
    tk_facts_add_endpoint(facts, tk_facts_keep(facts, caller), tk_facts_keep(facts, method),
                          tk_facts_keep(facts, arguments[3]->text));
    return TRUE;
}

/* A letter for each argument: an atom, a number, a list, or any term. */
static const struct {
    const char *name;
    const char *arguments;
    FactReader *read;
} predicates[] = {
    {"invokes", "alna***al", read_call},
    {"exception", "a*", read_exception},
    {"endpoint", "aaaa", read_endpoint},
    {"mark", "alnaa", read_mark},
};

static gboolean check_arguments(Reader *reader, const TkPrologTerm *fact, const char *letters,
                                const TkPrologTerm **arguments, GError **error) {
    static const char kind_letters[] = {[TK_TERM_ATOM] = 'a',
                                        [TK_TERM_NUMBER] = 'n',
                                        [TK_TERM_LIST] = 'l',
                                        [TK_TERM_COMPOUND] = 'c'};
    if (fact->part_count != strlen(letters))
        return tk_prolog_fail(reader->file, error, "%s takes %zu arguments, not %u", fact->text,
                              strlen(letters), fact->part_count);
    const TkPrologTerm *argument = tk_term_first_part(fact);
    for (guint index = 0; letters[index]; index++, argument = tk_term_next(argument)) {
        char letter = letters[index];
        if (letter != '*' && letter != kind_letters[argument->kind])
            return tk_prolog_fail(reader->file, error, "argument %u of %s must be %s", index + 1,
                                  fact->text,
                                  letter == 'a'   ? "quoted text"
                                  : letter == 'n' ? "a number"
                                                  : "a list");
        arguments[index] = argument;
    }
    return *tk_term_first_part(fact)->text ||
           tk_prolog_fail(reader->file, error, "the test has no name");
}

static gboolean read_fact(Reader *reader, const TkPrologTerm *fact, GError **error) {
    for (gsize index = 0; index < G_N_ELEMENTS(predicates); index++) {
        if (!g_str_equal(fact->text, predicates[index].name))
            continue;
        const TkPrologTerm *arguments[MOST_ARGUMENTS];
        if (!check_arguments(reader, fact, predicates[index].arguments, arguments, error))
            return FALSE;
        const char *name = tk_term_first_part(fact)->text;
        if (!reader->test || !g_str_equal(reader->test->name, name))
            reader->test = tk_suite_ensure(reader->suite, name);
        TkTest *test = reader->test;
        if (!test->facts)
            test->facts = tk_facts_new();
        reader->fact_count++;
        return predicates[index].read(reader, test->facts, arguments, error);
    }
    g_autofree char *place = tk_prolog_place(reader->file);
    if (!reader->has_warned)
        g_ptr_array_add(reader->warnings,
                        g_strdup_printf("%s: left out %.40s/%u, and any other fact that is not "
                                        "invokes/9, exception/2, endpoint/4 or mark/5",
                                        place, fact->text, fact->part_count));
    reader->has_warned = TRUE;
    return TRUE;
}

static gboolean read_file(Reader reader, const char *path, GError **error) {
    g_autoptr(TkPrologReader) file = reader.file = tk_prolog_open(path, error);
    const TkPrologTerm *fact = file ? tk_prolog_next(file, error) : NULL;
    while (fact && read_fact(&reader, fact, error))
        fact = tk_prolog_next(file, error);
    if (*error)
        return FALSE;
    /* An export may rightly be empty. */
    return reader.fact_count > 0 || tk_prolog_scanner(file)->has_standard_escapes ||
           tk_fail(error, "%s: the file holds no invokes/9, exception/2 or endpoint/4 facts", path);
}

gboolean tk_facts_read(const char *const *paths, TkSuite *suite, GPtrArray *warnings,
                       GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *paths; paths++) {
        if (!read_file((Reader){suite, warnings, text}, *paths, error))
            return FALSE;
    }
    gboolean has_endpoints = FALSE;
    for (guint index = 0; index < tk_suite_size(suite); index++) {
        tk_facts_remove_repeats(tk_suite_test(suite, index)->facts);
        has_endpoints |= tk_suite_test(suite, index)->facts->endpoints->len > 0;
    }
    if (has_endpoints)
        g_ptr_array_add(warnings,
                        g_strdup("endpoint facts only count for a test that has no invokes facts"));
    return TRUE;
}
