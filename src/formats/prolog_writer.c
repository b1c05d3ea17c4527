#include "formats/prolog_writer.h"

#include "util/strings.h"

#include <string.h>

static const char *const bare_atoms[] = {"null", "true", "false", NULL};

static gboolean stands_for_itself(char character) {
    return character >= ' ' && character <= '~' && character != '\'' && character != '\\';
}

/* Returns what follows the character. */
static const char *append_escape(GString *output, const char *text) {
    static const char meanings[] = "\n\t\r\\'";
    static const char letters[] = "ntr\\'";
    const char *known = strchr(meanings, *text);
    if (known) {
        g_string_append_printf(output, "\\%c", letters[known - meanings]);
        return text + 1;
    }
    gunichar character = g_utf8_get_char_validated(text, -1);
    gboolean is_valid = g_unichar_validate(character);
    gboolean is_nul = g_str_has_prefix(text, "\xc0\x80");
    g_string_append_printf(output, "\\x%X\\", is_valid ? character : is_nul ? 0 : (guchar)*text);
    return is_valid || is_nul ? g_utf8_next_char(text) : text + 1;
}

void tk_prolog_append_atom(GString *output, const char *text) {
    g_string_append_c(output, '\'');
    while (*text) {
        gssize length = 0;
        while (stands_for_itself(text[length]))
            length++;
        g_string_append_len(output, text, length);
        text = text[length] ? append_escape(output, text + length) : text + length;
    }
    g_string_append_c(output, '\'');
}

static void append_value(GString *output, const char *atom) {
    if (g_strv_contains(bare_atoms, atom))
        g_string_append(output, atom);
    else
        tk_prolog_append_atom(output, atom);
}

static void append_name(GString *output, const char *name) {
    const char *rest = name;
    while (g_ascii_isalnum(*rest) || *rest == '_')
        rest++;
    if (g_ascii_islower(*name) && !*rest)
        g_string_append(output, name);
    else
        tk_prolog_append_atom(output, name);
}

void tk_prolog_append_term(GString *output, const TkPrologTerm *term) {
    if (term->kind == TK_TERM_ATOM) {
        append_value(output, term->text);
    } else if (term->kind == TK_TERM_NUMBER) {
        g_string_append(output, term->text);
    } else {
        gboolean is_list = term->kind == TK_TERM_LIST;
        if (!is_list)
            append_name(output, term->text);
        g_string_append_c(output, is_list ? '[' : '(');
        const TkPrologTerm *part = tk_term_first_part(term);
        for (guint32 index = 0; index < term->part_count; index++, part = tk_term_next(part))
            tk_prolog_append_term(g_string_append(output, index > 0 ? ", " : ""), part);
        g_string_append_c(output, is_list ? ']' : ')');
    }
}

void tk_prolog_append_fact(GString *output, const char *name, ...) {
    va_list atoms;
    va_start(atoms, name);
    const char *separator = "(";
    g_string_append(output, name);
    for (const char *atom = NULL; (atom = va_arg(atoms, const char *)); separator = ", ")
        tk_prolog_append_atom(g_string_append(output, separator), atom);
    g_string_append(output, ").\n");
    va_end(atoms);
}

void tk_prolog_append_path(GString *output, const TkCall *call) {
    g_string_append_c(output, '[');
    for (const char *next = call->path; *next && next[1]; next++) {
        g_string_append_c(output, *next);
        if (*next == ',')
            g_string_append_c(output, ' ');
    }
    g_string_append_c(output, ']');
}

void tk_prolog_append_parameters(GString *output, const TkCall *call) {
    g_string_append_c(output, '[');
    for (const char *start = call->parameters, *end = NULL; (end = strchr(start, TK_PARAMETER_END));
         start = end + 1) {
        g_autofree char *parameter = g_strndup(start, end - start);
        g_string_append(output, start > call->parameters ? ", " : "");
        if (*parameter == TK_PARAMETER_TEXT)
            append_value(output, parameter + 1);
        else
            g_string_append(output, g_strchug(parameter));
    }
    g_string_append_c(output, ']');
}

void tk_prolog_append_call(GString *output, const char *name, const char *test,
                           const TkCall *call) {
    tk_prolog_append_atom(g_string_append(g_string_append(output, name), "("), test);
    tk_prolog_append_path(g_string_append(output, ", "), call);
    g_string_append_printf(output, ", %" G_GINT64_FORMAT ", ", call->sequence);
    tk_prolog_append_atom(output, call->caller);
    g_string_append_printf(output, ", %s, %s, %s, ", call->program_point, call->frame_epoch,
                           call->condition);
    tk_prolog_append_atom(output, call->callee);
    tk_prolog_append_parameters(g_string_append(output, ", "), call);
    g_string_append(output, ").\n");
}

void tk_prolog_append_exceptions(GString *output, const char *test, const TkFacts *facts) {
    for (guint index = 0; index < facts->exceptions->len; index++) {
        tk_prolog_append_atom(g_string_append(output, "exception("), test);
        g_string_append_printf(output, ", %s).\n", (char *)facts->exceptions->pdata[index]);
    }
}

void tk_prolog_append_marks(GString *output, const char *test, const TkFacts *facts) {
    for (guint index = 0; index < facts->marks->len; index++) {
        const TkMark *mark = tk_facts_mark(facts, index);
        tk_prolog_append_atom(g_string_append(output, "mark("), test);
        tk_prolog_append_path(g_string_append(output, ", "), &(TkCall){mark->path});
        g_string_append_printf(output, ", %" G_GINT64_FORMAT ", ", mark->sequence);
        append_name(output, mark->kind);
        tk_prolog_append_atom(g_string_append(output, ", "), mark->text);
        g_string_append(output, ").\n");
    }
}

void tk_prolog_append_endpoints(GString *output, const char *test, const TkFacts *facts) {
    g_autoptr(GHashTable) written = tk_string_table_new();
    const GArray *calls = tk_facts_requests(facts);
    g_autoptr(GPtrArray) requests = g_ptr_array_new();
    for (guint index = 0; index < calls->len; index++) {
        if (tk_call_at(calls, index)->http_method && !tk_call_at(calls, index)->is_caller_left_out)
            g_ptr_array_add(requests, tk_call_at(calls, index));
    }
    g_ptr_array_sort(requests, tk_call_compare);
    for (guint index = 0; index < requests->len; index++) {
        const TkCall *call = requests->pdata[index];
        g_autofree char *caller = tk_call_short_name(call->caller);
        gsize start = output->len;
        tk_prolog_append_fact(output, "endpoint", test, caller, call->http_method, call->uri, NULL);
        if (!g_hash_table_add(written, g_strdup(output->str + start)))
            g_string_truncate(output, start);
    }
}
