#include "source/sections.h"

#include "source/outline.h"

#define NAME "([\\w\\x80-\\xff]+)"

/* The first group is a class, a receiver or the mark of a test, and the second a function. */
static const char *const heads[] = {
    [TK_LANGUAGE_PYTHON] = "^\\s*(?:class\\s+" NAME "|(?:async\\s+)?def\\s+" NAME ")",
    [TK_LANGUAGE_GO] = "^func\\s*(?:\\((?:\\S+\\s+)?\\*?" NAME "[^)]*\\))?\\s*" NAME,
    [TK_LANGUAGE_RUST] = "^\\s*(?:#\\[(?:cfg\\((?:all\\()?|\\w+::)?(test)\\b|"
                         "(?:(?:pub\\S*|async|unsafe|extern|\"\\w+\")\\s+)*fn\\s+" NAME ")"};

typedef struct {
    const GArray *lines;
    GArray *sections;
    GHashTable *name_counts;
} Finder;

static void clear_section(gpointer section) {
    g_free(((TkSection *)section)->name);
    g_free(((TkSection *)section)->plain_name);
}

/* Takes the name. */
static void add_section(const Finder *finder, TkSection section) {
    guint twins = GPOINTER_TO_UINT(g_hash_table_lookup(finder->name_counts, section.name));
    g_hash_table_insert(finder->name_counts, section.name, GUINT_TO_POINTER(twins + 1));
    section.plain_name = section.name;
    section.name =
        twins > 0 ? g_strdup_printf("%s.twin%u", section.name, twins) : g_strdup(section.name);
    g_array_append_val(finder->sections, section);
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
        add_section(finder, (TkSection){g_strndup(node->name->text, node->name->length),
                                        lines.first, node->body->line + 1, lines.last});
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

static void find_braced_end(const GArray *lines, TkLanguage language, TkSection *section) {
    guint depth = tk_text_line(lines, section->first - 1)->depth;
    for (section->last = section->first; section->last + 1 < lines->len; section->last++) {
        const TkTextLine *line = tk_text_line(lines, section->last);
        if (!section->body && line->depth == depth + 1 && line->last_sign == '{')
            section->body = section->last + 1;
        if (line->depth <= depth &&
            (language == TK_LANGUAGE_GO || line->last_sign == '}' || line->last_sign == ';'))
            break;
    }
}

static char *group_of(const GMatchInfo *match, int number) {
    char *text = g_match_info_fetch(match, number);
    return text ? text : g_strdup("");
}

static void add_by_lines(const Finder *finder, TkLanguage language) {
    g_autoptr(GRegex) head = g_regex_new(heads[language], G_REGEX_RAW, 0, NULL);
    g_autofree char *class = NULL;
    guint class_indent = 0;
    for (guint number = 1; number < finder->lines->len; number++) {
        const TkTextLine *line = tk_text_line(finder->lines, number);
        if (line->is_blank || (language == TK_LANGUAGE_RUST ? line->is_quoted : line->is_continued))
            continue;
        if (line->indent <= class_indent)
            g_clear_pointer(&class, g_free);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(head, line->text, line->length, 0, 0, &match, NULL))
            continue;
        g_autofree char *first_group = group_of(match, 1);
        g_autofree char *name = group_of(match, 2);
        if (language == TK_LANGUAGE_PYTHON && !*name) {
            class_indent = class ? class_indent : line->indent;
            class = class ? class : g_steal_pointer(&first_group);
            continue;
        }
        const char *owner = class ? class : first_group;
        TkSection section = {g_strconcat(owner, *owner ? "." : "", name, NULL), number,
                             .is_test = !*name};
        if (language == TK_LANGUAGE_PYTHON)
            find_indented_end(finder->lines, &section);
        else
            find_braced_end(finder->lines, language, &section);
        section.body = section.body ? section.body : section.last + 1;
        add_section(finder, section);
        number = section.last;
    }
}

TkSections tk_sections_find(const char *text, TkLanguage language) {
    g_autoptr(GHashTable) name_counts = g_hash_table_new(g_str_hash, g_str_equal);
    TkSections found = {tk_text_lines_read(text, language),
                        g_array_new(FALSE, FALSE, sizeof(TkSection))};
    g_array_set_clear_func(found.sections, clear_section);
    Finder finder = {found.lines, found.sections, name_counts};
    if (!found.lines) {
        found.lines = tk_text_lines_read(text, TK_LANGUAGE_OTHER);
    } else if (tk_language_goes_by_lines(language)) {
        add_by_lines(&finder, language);
    } else if (language != TK_LANGUAGE_OTHER) {
        g_autoptr(GArray) tokens = tk_tokens_read(text, language);
        g_autoptr(TkNode) file = tokens ? tk_outline(tokens, language) : NULL;
        if (file)
            add_outlined(&finder, file);
    }
    return found;
}

void tk_sections_clear(TkSections *sections) {
    g_clear_pointer(&sections->lines, g_array_unref);
    g_clear_pointer(&sections->sections, g_array_unref);
}
