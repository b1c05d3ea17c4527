#include "source/sections.h"

#include "source/outline.h"

typedef struct {
    const GArray *lines;
    GArray *sections;
    GHashTable *name_counts;
    gboolean has_macros;
} Finder;

static void clear_section(gpointer section) {
    g_free(((TkSection *)section)->name);
    g_free(((TkSection *)section)->plain_name);
}

/* Takes the name. */
static void add_section(const Finder *finder, TkSection section) {
    guint namesakes = GPOINTER_TO_UINT(g_hash_table_lookup(finder->name_counts, section.name));
    g_hash_table_insert(finder->name_counts, section.name, GUINT_TO_POINTER(namesakes + 1));
    section.plain_name = section.name;
    section.name = namesakes > 0 ? g_strdup_printf("%s.twin%u", section.name, namesakes)
                                 : g_strdup(section.name);
    g_array_append_val(finder->sections, section);
}

static gboolean is_in_capitals(const TkToken *word) {
    return strspn(word->text, G_CSET_A_2_Z G_CSET_DIGITS "_") >= word->length;
}

/* All that a macro such as TEST(Suite, Name) makes would have one name, so its arguments count, up
 * to the first text. */
static char *name_of(const TkNode *function, gboolean may_be_macro) {
    const TkToken *name = function->name;
    GString *text = g_string_new_len(name->text, name->length);
    if (!may_be_macro || !is_in_capitals(function->first) || !is_in_capitals(name) ||
        !tk_token_is(name + 1, "("))
        return g_string_free(text, FALSE);
    for (const TkToken *token = name + 1;
         token < tk_token_skip(name + 1) && token[-1].kind != TK_TOKEN_LITERAL; token++)
        g_string_append_len(text, token->text, token->length);
    return g_string_free(text, FALSE);
}

static void add_outlined(const Finder *finder, const TkNode *node) {
    for (guint index = 0; node->kind == TK_NODE_SCOPE && index < node->parts->len; index++)
        add_outlined(finder, tk_node_part(node, index));
    if (node->kind != TK_NODE_FUNCTION)
        return;
    TkLineRange lines = tk_node_lines(node);
    const GArray *sections = finder->sections;
    if (sections->len == 0 ||
        g_array_index(sections, TkSection, sections->len - 1).last < lines.first)
        add_section(finder, (TkSection){name_of(node, finder->has_macros), lines.first,
                                        node->body->line + 1, lines.last});
}

static void find_indented_end(const GArray *lines, TkSection *section) {
    guint indent = tk_text_line(lines, section->first)->indent;
    section->last = section->first;
    for (guint number = section->first + 1; number < lines->len; number++) {
        const TkTextLine *line = tk_text_line(lines, number);
        if (line->is_blank)
            continue;
        if (!line->is_continued && line->indent <= indent)
            break;
        if (!line->is_continued && !section->body)
            section->body = section->last + 1;
        section->last = number;
    }
}

static void find_braced_end(const GArray *lines, const TkLineSyntax *syntax, TkSection *section) {
    guint depth = tk_text_line(lines, section->first - 1)->depth;
    for (section->last = section->first; section->last + 1 < lines->len; section->last++) {
        const TkTextLine *line = tk_text_line(lines, section->last);
        if (!section->body && line->depth == depth + 1 && line->last_sign == '{')
            section->body = section->last + 1;
        if (line->depth <= depth &&
            (syntax->ends_with_line || line->last_sign == '}' || line->last_sign == ';'))
            break;
    }
}

static char *group_of(const GMatchInfo *match, int number) {
    char *text = g_match_info_fetch(match, number);
    return text ? text : g_strdup("");
}

static void add_by_lines(const Finder *finder, const TkLineSyntax *syntax) {
    g_autoptr(GRegex) head = g_regex_new(syntax->head, G_REGEX_RAW, 0, NULL);
    g_autofree char *class = NULL;
    guint class_indent = 0;
    for (guint number = 1; number < finder->lines->len; number++) {
        const TkTextLine *line = tk_text_line(finder->lines, number);
        if (line->is_blank ||
            (syntax->has_heads_in_brackets ? line->is_quoted : line->is_continued))
            continue;
        if (line->indent <= class_indent)
            g_clear_pointer(&class, g_free);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(head, line->text, line->length, 0, 0, &match, NULL))
            continue;
        g_autofree char *first_group = group_of(match, 1);
        g_autofree char *name = group_of(match, 2);
        if (syntax->is_indented && !*name) {
            class_indent = class ? class_indent : line->indent;
            class = class ? class : g_steal_pointer(&first_group);
            continue;
        }
        const char *owner = class ? class : first_group;
        TkSection section = {g_strconcat(owner, *owner ? "." : "", name, NULL), number,
                             .is_test = !*name};
        if (syntax->is_indented)
            find_indented_end(finder->lines, &section);
        else
            find_braced_end(finder->lines, syntax, &section);
        section.body = section.body ? section.body : section.last + 1;
        add_section(finder, section);
        number = section.last;
    }
}

TkSections tk_sections_find(const char *text, const TkLanguage *language) {
    g_autoptr(GHashTable) name_counts = g_hash_table_new(g_str_hash, g_str_equal);
    TkSections found = {tk_text_lines_read(text, language ? language->lines : NULL),
                        g_array_new(FALSE, FALSE, sizeof(TkSection))};
    g_array_set_clear_func(found.sections, clear_section);
    Finder finder = {found.lines, found.sections, name_counts,
                     language && language->tokens && language->tokens->has_preprocessor};
    if (!found.lines) {
        found.lines = tk_text_lines_read(text, NULL);
    } else if (language && language->lines) {
        add_by_lines(&finder, language->lines);
    } else if (language) {
        g_autoptr(GArray) tokens = tk_tokens_read(text, language->tokens);
        g_autoptr(TkNode) file = tokens ? tk_outline(tokens, language->tokens) : NULL;
        if (file)
            add_outlined(&finder, file);
    }
    return found;
}

void tk_sections_clear(TkSections *sections) {
    g_clear_pointer(&sections->lines, g_array_unref);
    g_clear_pointer(&sections->sections, g_array_unref);
}
