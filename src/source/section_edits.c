/* Edits to languages that have no outline of statements. A change within a function reaches the
 * tests that run that function; one to the rest of the file, its frame, reaches all. */
#include "source/edits.h"
#include "source/sections.h"
#include "util/strings.h"

#include <string.h>

typedef struct {
    const TkLineSyntax *syntax;
    const char *old_text;
    TkSections before;
    TkSections after;
    GHashTable *code_lines;
    GArray *edits;
} Finder;

static void add_numbers(GArray *numbers, const GArray *lines, guint first, guint last) {
    for (guint number = first; number <= last; number++) {
        if (!tk_text_line(lines, number)->is_blank)
            g_array_append_val(numbers, number);
    }
}

static GArray *body_of(const TkSections *file, const TkSection *section) {
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    add_numbers(numbers, file->lines, section->body, section->last);
    return numbers;
}

static guint number_at(const GArray *numbers, guint position) {
    return numbers->len > 0 ? g_array_index(numbers, guint, MIN(position, numbers->len - 1)) : 1;
}

static gboolean are_equal(const Finder *finder, guint old_number, guint new_number) {
    const TkTextLine *left = tk_text_line(finder->before.lines, old_number);
    const TkTextLine *right = tk_text_line(finder->after.lines, new_number);
    return left->length == right->length && memcmp(left->text, right->text, left->length) == 0;
}

/* Compares two lists of line numbers, and adds one edit from their first difference to their last.
 * Returns it, or NULL if they are equal. */
static TkEdit *add_difference(const Finder *finder, const GArray *before, const GArray *after) {
    guint shorter = MIN(before->len, after->len);
    guint head = 0;
    guint tail = 0;
    while (head < shorter && are_equal(finder, number_at(before, head), number_at(after, head)))
        head++;
    while (head + tail < shorter && are_equal(finder, number_at(before, before->len - 1 - tail),
                                              number_at(after, after->len - 1 - tail)))
        tail++;
    if (before->len == after->len && head == shorter)
        return NULL;
    /* New lines are reached by way of those around them. */
    gboolean is_insertion = head + tail == before->len;
    TkLineRange old_lines = {number_at(before, head - (is_insertion && head > 0)),
                             number_at(before, before->len - tail - !is_insertion)};
    while (old_lines.first > 1 && !tk_has_code(finder->code_lines, old_lines) &&
           finder->syntax->counts_first_line &&
           tk_text_line(finder->before.lines, old_lines.first)->is_continued)
        old_lines.first--;
    TkEdit *edit = tk_edits_add(
        finder->edits, (TkLineRange){number_at(after, head),
                                     number_at(after, MAX(after->len - tail, head + 1) - 1)});
    g_array_append_val(edit->ranges, old_lines);
    return edit;
}

static char *text_from(const TkSections *file, const TkSection *section, guint first) {
    if (first > section->last)
        return g_strdup("");
    const char *start = tk_text_line(file->lines, first)->text;
    const TkTextLine *last = tk_text_line(file->lines, section->last);
    return g_strndup(start, last->text + last->length - start);
}

static void compare_functions(const Finder *finder, const TkSection *old, const TkSection *new) {
    g_autoptr(GArray) before = body_of(&finder->before, old);
    g_autoptr(GArray) after = body_of(&finder->after, new);
    TkEdit *edit = add_difference(finder, before, after);
    if (!edit)
        return;
    const TkLineSyntax *syntax = finder->syntax;
    edit->function =
        (TkLineRange){syntax->runs_head_at_definition ? old->body : old->first, old->last};
    g_autofree char *old_text = text_from(&finder->before, old, old->first);
    g_autofree char *old_body = text_from(&finder->before, old, old->body);
    g_autofree char *new_text = text_from(&finder->after, new, new->first);
    g_autofree char *new_body = text_from(&finder->after, new, new->body);
    TkFunctionChange change = {old_text, new_text, old_body, new_body,
                               tk_has_code(finder->code_lines, edit->function)};
    edit->cause = syntax->find_hidden_reach ? syntax->find_hidden_reach(&change) : NULL;
    edit->reach = edit->cause ? TK_REACH_ALL : TK_REACH_FUNCTION;
    edit->is_code = edit->reach == TK_REACH_FUNCTION;
}

/* If that line was there before, a new function has taken it from another. */
static gboolean follows_decorator(const Finder *finder, const TkSection *section) {
    guint number = section->first - 1;
    const GArray *lines = finder->after.lines;
    while (number > 0 &&
           (tk_text_line(lines, number)->is_blank || tk_text_line(lines, number)->is_continued))
        number--;
    return number > 0 &&
           tk_has_any_prefix(tk_text_line(lines, number)->text, finder->syntax->decorators);
}

/* Nothing that was there can call it: it is no method, no hook of the language's, and hides no
 * name. A decorator is a line of the frame. */
static gboolean is_harmless_addition(const Finder *finder, const TkSection *section) {
    const TkLineSyntax *syntax = finder->syntax;
    return syntax->needs_a_call && syntax->needs_a_call(section->name) &&
           tk_text_line(finder->after.lines, section->first)->indent == 0 &&
           !strchr(section->name, '.') && !strstr(finder->old_text, section->name) &&
           !follows_decorator(finder, section);
}

static GArray *frame_of(const Finder *finder, const TkSections *file) {
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    guint next = 1;
    for (guint index = 0; index < file->sections->len; index++) {
        const TkSection *section = tk_section_at(file, index);
        gboolean is_left_out = file == &finder->after && is_harmless_addition(finder, section);
        add_numbers(numbers, file->lines, next, (is_left_out ? section->first : section->body) - 1);
        next = section->last + 1;
        if (!is_left_out)
            continue;
        TkEdit *edit = tk_edits_add(finder->edits, (TkLineRange){section->first, section->last});
        edit->is_code = edit->changes_shape = TRUE;
        edit->new_function = g_strdup(section->name);
    }
    add_numbers(numbers, file->lines, next, file->lines->len - 1);
    return numbers;
}

static int compare_edits(gconstpointer first, gconstpointer second) {
    return (int)((const TkEdit *)first)->lines.first - (int)((const TkEdit *)second)->lines.first;
}

GArray *tk_edits_by_sections(const TkLanguage *language, const char *before, const char *after,
                             GHashTable *code_lines) {
    static const TkLineSyntax plain_text = {0};
    Finder finder = {
        language ? language->lines : &plain_text, before,     tk_sections_find(before, language),
        tk_sections_find(after, language),        code_lines, tk_edits_new()};
    g_autoptr(GArray) old_frame = frame_of(&finder, &finder.before);
    g_autoptr(GArray) new_frame = frame_of(&finder, &finder.after);
    TkEdit *edit = add_difference(&finder, old_frame, new_frame);
    if (edit) {
        edit->reach = TK_REACH_ALL;
        edit->cause =
            language ? "a signature, or something outside the functions" : tk_language_unknown();
    }
    g_autoptr(GHashTable) old_sections = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < finder.before.sections->len; index++)
        g_hash_table_insert(old_sections, tk_section_at(&finder.before, index)->name,
                            (gpointer)tk_section_at(&finder.before, index));
    for (guint index = 0; index < finder.after.sections->len; index++) {
        const TkSection *new = tk_section_at(&finder.after, index);
        const TkSection *old = g_hash_table_lookup(old_sections, new->name);
        if (old)
            compare_functions(&finder, old, new);
    }
    tk_sections_clear(&finder.before);
    tk_sections_clear(&finder.after);
    g_array_sort(finder.edits, compare_edits);
    return finder.edits;
}
