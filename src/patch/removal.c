#include "patch/removal.h"

#include "util/strings.h"

enum {
    /* A name that stands in more places than its own declaration may need is still in use. */
    MOST_IDLE_MENTIONS = 6
};

const char *tk_removal_read(TkRemoval *removal) {
    const TkDefinition *definition = removal->definition = &tk_removal_test(removal, 0)->definition;
    const TkLanguage *language = tk_language_of(definition->file);
    if (!language || !language->remover)
        return tk_language_unknown();
    removal->file = tk_project_file(removal->project, definition->file, language);
    if (!removal->file)
        return "its file is generated, or no part of the checkout";
    if (removal->file->hash != definition->source_hash)
        return "its file has changed since it was recorded";
    if (!removal->file->tokens)
        return "the brackets of its file do not pair up";
    removal->row_numbers = g_new(guint, removal->tests->len);
    for (guint index = 0; index < removal->tests->len; index++)
        removal->row_numbers[index] = TK_NO_ROW;
    return language->remover->read(removal);
}

void tk_removal_clear(TkRemoval *removal) {
    g_clear_pointer(&removal->row_numbers, g_free);
    g_clear_pointer(&removal->rows, g_array_unref);
    g_clear_pointer(&removal->labels, g_array_unref);
}

void tk_removal_number_rows(TkRemoval *removal, const TkToken *bracket) {
    g_autoptr(GArray) rows = tk_tokens_split(bracket);
    for (guint index = 0; index < rows->len; index++) {
        if (tk_token_is(tk_span_at(rows, index).first, "* . ,"))
            return;
    }
    for (guint index = 0; index < removal->tests->len; index++) {
        const TkDefinition *own = &tk_removal_test(removal, index)->definition;
        if (own->case_count != rows->len)
            return;
        removal->row_numbers[index] = own->case_number - 1;
    }
    removal->rows = g_steal_pointer(&rows);
}

gboolean tk_removal_has_all_cases(const TkRemoval *removal) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < removal->tests->len; index++) {
        const TkDefinition *own = &tk_removal_test(removal, index)->definition;
        if (own->case_count != removal->definition->case_count)
            return FALSE;
        g_hash_table_add(numbers, GUINT_TO_POINTER(own->case_number));
    }
    return g_hash_table_size(numbers) == removal->definition->case_count;
}

GPtrArray *tk_removal_holders(const TkRemoval *removal, const char *word) {
    GPtrArray *files = g_ptr_array_new();
    const GPtrArray *paths = tk_project_holders(removal->project, word);
    for (guint index = 0; index < paths->len; index++) {
        const TkLanguage *language = tk_language_of(paths->pdata[index]);
        TkPatchFile *file = language && language->remover == removal->file->language->remover
                                ? tk_project_file(removal->project, paths->pdata[index], language)
                                : NULL;
        if (file && !file->deletion)
            g_ptr_array_add(files, file);
    }
    return files;
}

gboolean tk_removal_file_holds(const TkPatchFile *file, const char *word) {
    return file->words ? g_hash_table_contains(file->words, word)
                       : strstr(file->bytes, word) != NULL;
}

char *tk_removal_stem(const TkPatchFile *file) {
    char *name = g_path_get_basename(file->name);
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    return name;
}

static gboolean is_in_command(const TkTest *test, const char *text) {
    for (GStrv word = test->launch.command; word && *word; word++) {
        if (strstr(*word, text))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_removal_may_delete_file(const TkRemoval *removal) {
    g_autofree char *stem = tk_removal_stem(removal->file);
    const char *start = stem;
    gsize length = tk_next_word(&start, stem + strlen(stem));
    if (!removal->is_last_in_file || length == 0 ||
        is_in_command(tk_removal_test(removal, 0), stem))
        return FALSE;
    g_autofree char *word = g_strndup(start, length);
    const GPtrArray *paths = tk_project_holders(removal->project, word);
    for (guint index = 0; index < paths->len; index++) {
        g_autofree char *text = NULL;
        if (!g_str_has_suffix(paths->pdata[index], removal->file->name) &&
            g_file_get_contents(paths->pdata[index], &text, NULL, NULL) && strstr(text, stem))
            return FALSE;
    }
    return TRUE;
}

gboolean tk_is_unused(const TkPatchFile *file, const TkToken *word, TkSpan declaration) {
    return tk_patch_file_count(file, word, tk_patch_file_all(file), declaration) == 0;
}

const char *tk_objection_named(const TkPatchFile *file, const TkToken *token) {
    g_autofree char *place = tk_place_describe((TkPlace){file->name, token ? token->line : 0});
    g_autofree char *text = g_strconcat("it is named in ", place, NULL);
    return tk_intern_text(text);
}

static void cut_unused(TkRemoval *removal, TkPatchFile *file, const char *word) {
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, word);
    for (guint index = 0; mentions->len <= MOST_IDLE_MENTIONS && index < mentions->len; index++) {
        const TkToken *token = mentions->pdata[index];
        if (token->kind == TK_TOKEN_WORD && !tk_is_cut(file, token))
            file->language->remover->cut_unused(removal, file, token);
    }
}

/* What is cut on the way joins the list, and so has its own turn. */
const char *tk_removal_tidy(TkRemoval *removal) {
    const TkRemover *remover = removal->file->language->remover;
    for (guint index = 0; index < removal->cuts->made->len; index++) {
        TkCut cut = g_array_index(removal->cuts->made, TkCut, index);
        if (!cut.file->tokens || cut.file->language->remover != remover || cut.file->deletion)
            continue;
        g_autoptr(GHashTable) seen = tk_string_table_new();
        const char *text = cut.file->bytes + cut.start;
        for (gsize length = 0; (length = tk_next_word(&text, cut.file->bytes + cut.end)) > 0;
             text += length) {
            char *word = g_strndup(text, length);
            if (g_hash_table_add(seen, word))
                cut_unused(removal, cut.file, word);
        }
    }
    return remover->finish && !removal->file->deletion ? remover->finish(removal) : NULL;
}
