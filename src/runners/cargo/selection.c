/* libtest takes names only as arguments, and the same ones for all programs. So the selection is a
 * script that Cargo starts in place of each program. */
#include "runners/cargo/cargo.h"

#include "util/error.h"
#include "util/strings.h"
#include "util/support.h"

static gboolean is_own(const TkTest *test) {
    return g_strcmp0(test->launch.runner, TK_CARGO) == 0 ||
           g_strcmp0(test->launch.runner, TK_NEXTEST) == 0;
}

/* "PACKAGE FILE<TAB>TEST", as the script can tell them. The file's name ends in a hash. */
static char *key_of(const TkTest *test) {
    const char *const *command = (const char **)test->launch.command;
    const char *package = tk_cargo_variable(&test->launch, "CARGO_PKG_NAME");
    if (!is_own(test) || !package || !command || !g_strv_contains(command, "--test-threads=1"))
        return NULL;
    g_autofree char *file = g_path_get_basename(command[0]);
    const char *dash = strrchr(file, '-');
    return g_strdup_printf("%s %.*s\t%s", package, dash ? (int)(dash - file) : (int)strlen(file),
                           file, command[g_strv_length((GStrv)command) - 1]);
}

/* Sorted. A library and a program may have one name. */
static GPtrArray *find_left_out(TkSelection *selection) {
    g_autoptr(GHashTable) kept = tk_string_table_new();
    for (guint index = 0; index < selection->order->len; index++) {
        char *key = key_of(tk_selection_chosen(selection, index));
        if (key)
            g_hash_table_add(kept, key);
    }
    GPtrArray *keys = tk_strings_new();
    for (guint number = 0; number < tk_suite_size(selection->suite); number++) {
        const TkTest *test = tk_suite_test(selection->suite, number);
        g_autofree char *key = key_of(test);
        if (selection->is_chosen[number] || !is_own(test))
            continue;
        if (key && !g_hash_table_contains(kept, key))
            g_ptr_array_add(keys, g_steal_pointer(&key));
        else
            tk_selection_add_unchosen(selection, test);
    }
    g_ptr_array_sort(keys, tk_compare_strings);
    return keys;
}

static void append_function(GString *text, const GPtrArray *keys) {
    g_string_append(text, "left_out() {\n    case $1 in\n    '') :");
    g_autofree char *latest = NULL;
    for (guint index = 0; index < keys->len; index++) {
        g_auto(GStrv) parts = g_strsplit(keys->pdata[index], "\t", 2);
        g_autofree char *program = g_shell_quote(parts[0]);
        g_autofree char *test = g_shell_quote(parts[1]);
        if (g_strcmp0(latest, program) != 0) {
            g_string_append_printf(text, " ;;\n    %s) printf '%%s\\n'", program);
            g_free(latest);
            latest = g_steal_pointer(&program);
        }
        g_string_append_printf(text, " \\\n        %s", test);
    }
    g_string_append(text, " ;;\n    esac\n}\n");
}

static void set_usage(TkSelection *selection, const TkTest *sample) {
    gboolean is_nextest = g_str_equal(sample->launch.runner, TK_NEXTEST);
    GStrv plain = is_nextest ? (char *[]){"cargo", "nextest", "run", NULL}
                             : (char *[]){"cargo", "test", NULL};
    tk_selection_set_usage(selection, sample->launch.listed_by ? sample->launch.listed_by : plain,
                           NULL);
    /* Cargo splits the runner at spaces, which the path may have. */
    tk_selection_prefix_usage(selection, "TESTKIN_SELECTION=\"$(realpath FILE)\" "
                                         "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER='sh -c "
                                         ".${IFS}\"$TESTKIN_SELECTION\" sh'");
}

gboolean tk_cargo_write_selection(TkSelection *selection, GError **error) {
    const TkTest *sample = tk_selection_recorded_by(selection, TK_CARGO);
    sample = sample ? sample : tk_selection_recorded_by(selection, TK_NEXTEST);
    if (!sample)
        return tk_fail(error, "no test was recorded with \"cargo test\" or \"cargo nextest run\"");
    g_autofree char *path = tk_support_file("rust/choose-tests", error);
    g_autofree char *script = NULL;
    if (!path || !g_file_get_contents(path, &script, NULL, error))
        return FALSE;
    g_autoptr(GPtrArray) keys = find_left_out(selection);
    append_function(selection->text, keys);
    g_string_append(selection->text, strchr(script, '\n'));
    set_usage(selection, sample);
    return TRUE;
}
