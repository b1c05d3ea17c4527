/* Removes Java's tests: methods, and the rows of their sources of arguments. */
#include "backends/jvm/language.h"
#include "patch/removal.h"
#include "util/strings.h"

#include <stdlib.h>

#define TEST_ANNOTATIONS                                                                           \
    "Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory Property Nested"
#define SOURCES "ValueSource CsvSource MethodSource"

/* The member of a class, or the declaration of the file, that holds a token. */
static const TkNode *member_of(const TkPatchFile *file, const TkToken *token) {
    return tk_node_holding(file->outline, token);
}

static TkSpan span_of(const TkNode *node) {
    return (TkSpan){node->first, node->end};
}

static const TkToken *name_of_class(const TkNode *class) {
    const TkToken *word = tk_span_find((TkSpan){class->first, class->body}, "class interface");
    return word ? word + 1 : NULL;
}

static gboolean is_extended_in(const TkPatchFile *file, const char *class) {
    if (!file->tokens)
        return TRUE;
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, class);
    for (guint index = 0; index < mentions->len; index++) {
        const TkToken *token = mentions->pdata[index];
        const TkNode *node = member_of(file, token);
        if (node->kind == TK_NODE_SCOPE && token < node->body &&
            tk_span_find((TkSpan){node->first, token}, "extends implements"))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_subclass(const TkRemoval *removal, const char *class) {
    g_autoptr(GPtrArray) files = tk_removal_holders(removal, class);
    for (guint index = 0; index < files->len; index++) {
        if (is_extended_in(files->pdata[index], class))
            return TRUE;
    }
    return FALSE;
}

/* A framework only counts its cases in their names, as in `Class:method[2]`. */
static guint number_of(const TkTest *test) {
    const char *method = strrchr(tk_test_own_name(test), ':');
    const char *bracket = method ? strchr(method, '[') : NULL;
    char *end = NULL;
    guint64 number = bracket ? g_ascii_strtoull(bracket + 1, &end, 10) : 0;
    return number > 0 && number < TK_NO_ROW && g_str_equal(end, "]") ? (guint)number : 0;
}

/* The list in `return Stream.of(...)` or `return new Object[][] {...}`. */
static const TkToken *list_returned_by(const TkNode *method) {
    const TkToken *value = method->body + 2;
    if (method->kind != TK_NODE_FUNCTION || method->parts->len != 1 ||
        !tk_token_is(value - 1, "return"))
        return NULL;
    const TkToken *list = tk_tokens_match(value, "Stream|IntStream|List|Arrays . of|asList (")
                              ? value + 3
                          : tk_tokens_match(value, "new Object [ ] [ ] {") ? value + 6
                                                                           : NULL;
    /* One array that is left alone would be spread out. */
    return list && tk_token_is(tk_token_skip(list), ";") && !tk_tokens_match(list, "( new") ? list
                                                                                            : NULL;
}

/* The method that a literal names, or that has the test's own name, if no other test uses it. */
static const TkToken *find_provided_list(TkRemoval *removal, const TkToken *name) {
    g_autofree char *word = tk_token_unquoted(name);
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(removal->file, word);
    const TkNode *provider = NULL;
    for (guint index = 0; index < mentions->len; index++) {
        const TkNode *member = member_of(removal->file, mentions->pdata[index]);
        if (member->first == removal->whole.first)
            continue;
        if (provider && member != provider)
            return NULL;
        provider = member;
    }
    g_autofree char *class = tk_removal_stem(removal->file);
    g_autoptr(GPtrArray) files = tk_removal_holders(removal, word);
    for (guint index = 0; index < files->len; index++) {
        if (files->pdata[index] != removal->file &&
            tk_removal_file_holds(files->pdata[index], class))
            return NULL;
    }
    const TkToken *list = provider ? list_returned_by(provider) : NULL;
    removal->table = list ? span_of(provider) : (TkSpan){0};
    return list;
}

static const TkToken *find_list(TkRemoval *removal) {
    TkSpan head = {removal->whole.first, removal->name};
    const TkToken *source = tk_span_find(head, SOURCES " Test");
    if (!source)
        return NULL;
    TkSpan arguments = tk_token_is(source + 1, "(") ? tk_span_within(source + 1) : (TkSpan){0};
    if (tk_token_is(source, "Test")) {
        const TkToken *key = tk_span_find(arguments, "dataProvider");
        return key && tk_tokens_match(key + 1, "= LITERAL") ? find_provided_list(removal, key + 2)
                                                            : NULL;
    }
    for (const TkToken *token = head.first; token < head.end; token = tk_token_skip(token)) {
        g_autofree char *word = tk_token_text(token);
        if (token != source && g_str_has_suffix(word, "Source"))
            return NULL;
    }
    if (!tk_token_is(source, "MethodSource"))
        return tk_span_find(arguments, "useHeadersInDisplayName") ? NULL
                                                                  : tk_span_find(arguments, "{");
    if (arguments.first == arguments.end)
        return find_provided_list(removal, removal->name);
    return tk_tokens_match(arguments.first, "LITERAL )")
               ? find_provided_list(removal, arguments.first)
               : NULL;
}

static void read_rows(TkRemoval *removal) {
    const TkToken *list = find_list(removal);
    g_autoptr(GArray) rows = list ? tk_tokens_split(list) : NULL;
    if (!rows || rows->len != removal->tests->len)
        return;
    for (guint index = 0; index < removal->tests->len; index++)
        removal->row_numbers[index] = number_of(tk_removal_test(removal, index)) - 1;
    removal->rows = g_steal_pointer(&rows);
}

/* Its name holds the class that ran it. Returns what follows that of its method; NULL if the class
 * is another. */
static const char *rest_of_name(const TkTest *test, const char *class, const char *method) {
    g_autofree char *own = g_strconcat(class, ":", method, NULL);
    const char *name = tk_test_own_name(test);
    const char *found = strstr(name, own);
    return found && (found == name || strchr(".$", found[-1])) ? found + strlen(own) : NULL;
}

static const char *read_test(TkRemoval *removal) {
    const TkDefinition *definition = removal->definition;
    TkSpan lines = tk_patch_file_span(removal->file, definition->first_line, definition->last_line);
    const TkNode *method = NULL;
    const char *rest = NULL;
    for (const TkToken *token = lines.first; !rest && token < lines.end; token++) {
        method = member_of(removal->file, token);
        if (method->name != token || !name_of_class(method->parent))
            continue;
        g_autofree char *class = tk_token_text(name_of_class(method->parent));
        g_autofree char *name = tk_token_text(token);
        for (guint index = 0; index < removal->tests->len && (rest || index == 0); index++)
            rest = rest_of_name(tk_removal_test(removal, index), class, name);
        rest = rest && (!*rest || *rest == '[') ? rest : NULL;
        if (has_subclass(removal, class))
            return TK_OBJECTION_SUBCLASS;
    }
    if (!rest)
        return TK_OBJECTION_INHERITED;
    removal->whole = span_of(method);
    removal->name = method->name;
    /* An overload, or a second module, gives `[#2]`. */
    removal->is_complete = !*rest || (rest[1] == '#' && removal->tests->len == 1 &&
                                      tk_tokens_match(method->name + 1, "( )"));
    if (!removal->is_complete)
        read_rows(removal);
    return NULL;
}

/* Its own class may call it or depend on it, and so may any that names that class. A method of a
 * class that has subclasses may be one that it overrides. */
static const char *find_use(const TkRemoval *removal, const TkNode *class) {
    g_autofree char *name = tk_token_text(removal->name);
    g_autofree char *stem = tk_removal_stem(removal->file);
    gboolean is_subclass =
        tk_span_find((TkSpan){class->first, class->body}, "extends implements") &&
        !tk_token_is(class->body - 1, "TestCase");
    g_autoptr(GPtrArray) files = tk_removal_holders(removal, name);
    for (guint number = 0; number < files->len; number++) {
        const TkPatchFile *file = files->pdata[number];
        if (!file->tokens)
            return tk_objection_named(file, NULL);
        g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, name);
        for (guint index = 0; index < mentions->len; index++) {
            const TkToken *token = mentions->pdata[index];
            const TkNode *member = member_of(file, token);
            const TkToken *owner = member->name == token ? name_of_class(member->parent) : NULL;
            g_autofree char *owner_name = owner ? tk_token_text(owner) : NULL;
            if (owner && is_subclass && has_subclass(removal, owner_name))
                return TK_OBJECTION_INHERITED;
            gboolean is_call = token->kind == TK_TOKEN_WORD && tk_token_is(token + 1, "(") &&
                               (tk_token_is(token + 2, ")") || !removal->is_complete) &&
                               (!tk_token_is(token - 1, ".") || tk_token_is(token - 2, "this )"));
            gboolean is_use =
                is_call || (token->kind == TK_TOKEN_LITERAL && token->length == strlen(name) + 2);
            if (!owner && is_use && tk_removal_file_holds(file, stem))
                return tk_objection_named(file, token);
        }
    }
    return NULL;
}

static gboolean holds_test(const TkPatchFile *file, const TkNode *class) {
    for (const TkToken *token = class->body; token < class->end; token++) {
        if (!tk_is_cut(file, token) &&
            (tk_tokens_match(token, "public void WORD ( )")
                 ? g_str_has_prefix(token[2].text, "test")
                 : tk_token_is(token, TEST_ANNOTATIONS) && tk_token_is(token - 1, "@ .")))
            return TRUE;
    }
    return FALSE;
}

/* Some frameworks fail a class without tests, so it goes with its last one. */
static const char *cut_if_empty(TkRemoval *removal, const TkNode *class) {
    TkPatchFile *file = removal->file;
    if (!class->parent || holds_test(file, class))
        return NULL;
    TkSpan head = {class->first, class->body};
    if (tk_span_find(head, "Test implements") ||
        (tk_span_find(head, "extends") && !tk_token_is(class->body - 1, "TestCase")))
        return TK_OBJECTION_LAST;
    if (!class->parent->parent) {
        const TkNode *last = tk_node_part(class->parent, class->parent->parts->len - 1);
        gboolean is_alone =
            last == class &&
            (class->position == 0 ||
             tk_node_part(class->parent, class->position - 1)->kind != TK_NODE_SCOPE);
        tk_cut_file(removal->cuts, file);
        return is_alone && tk_removal_may_delete_file(removal) ? NULL : TK_OBJECTION_LAST;
    }
    if (!tk_span_find(head, "Nested") || !tk_is_unused(file, name_of_class(class), span_of(class)))
        return TK_OBJECTION_LAST;
    tk_cut_statement(removal->cuts, file, span_of(class));
    return cut_if_empty(removal, class->parent);
}

static const char *remove_test(TkRemoval *removal) {
    const TkNode *class = member_of(removal->file, removal->name)->parent;
    tk_cut_statement(removal->cuts, removal->file, removal->whole);
    const char *objection = find_use(removal, class);
    return objection ? objection : cut_if_empty(removal, class);
}

static void cut_unused(TkRemoval *removal, TkPatchFile *file, const TkToken *word) {
    const TkNode *node = member_of(file, word);
    gboolean is_import = tk_token_is(node->first, "import") && word == node->end - 2;
    gboolean is_helper = node->name == word && tk_token_is(node->first, "private") &&
                         !tk_token_is(word - 1, "private");
    gboolean is_constant = tk_tokens_match(node->first, "private static final") &&
                           tk_tokens_match(word, "WORD = LITERAL ;") && word + 4 == node->end &&
                           !tk_span_find(span_of(node), ",");
    g_autofree char *link = g_strdup_printf("@link %.*s", (int)word->length, word->text);
    if ((is_import || is_helper || is_constant) && tk_is_unused(file, word, span_of(node)) &&
        !strstr(file->bytes, link))
        tk_cut_statement(removal->cuts, file, span_of(node));
}

const TkRemover tk_java_remover = {read_test, remove_test, cut_unused};
