#include "util/launch.h"

#include "util/strings.h"

void tk_launch_copy(TkLaunch *copy, const TkLaunch *launch) {
    *copy = (TkLaunch){g_strdup(launch->runner),       g_strdup(launch->selector),
                       g_strdupv(launch->command),     g_strdup(launch->folder),
                       g_strdupv(launch->environment), g_strdupv(launch->listed_by)};
}

void tk_launch_clear(TkLaunch *launch) {
    g_free(launch->runner);
    g_free(launch->selector);
    g_strfreev(launch->command);
    g_free(launch->folder);
    g_strfreev(launch->environment);
    g_strfreev(launch->listed_by);
    *launch = (TkLaunch){0};
}

static gboolean are_equal_lists(GStrv first, GStrv second) {
    const char *empty[] = {NULL};
    return g_strv_equal(first ? (const char **)first : empty,
                        second ? (const char **)second : empty);
}

gboolean tk_launch_equal(const TkLaunch *first, const TkLaunch *second) {
    return are_equal_lists(first->command, second->command) &&
           g_strcmp0(first->folder, second->folder) == 0 &&
           are_equal_lists(first->environment, second->environment);
}

void tk_launch_set_command(TkLaunch *launch, GStrv command) {
    g_strfreev(launch->command);
    launch->command = command;
}

void tk_launch_set_folder(TkLaunch *launch, const char *folder) {
    char *copy = g_strdup(folder);
    g_free(launch->folder);
    launch->folder = copy;
}

void tk_launch_add_words(TkLaunch *launch, const char *const *words) {
    tk_launch_set_command(launch, tk_strings_join(launch->command, (GStrv)words));
}

void tk_launch_set_variable(TkLaunch *launch, const char *name, const char *value) {
    g_autofree char *change = g_strjoin("=", name, value, NULL);
    g_auto(GStrv) earlier = launch->environment;
    launch->environment = tk_strings_join(earlier, (char *[]){change, NULL});
}

void tk_launch_prepend_variable(TkLaunch *launch, const char *name, const char *value,
                                const char *separator) {
    g_auto(GStrv) environment = tk_environment_with(launch->environment);
    const char *own = g_environ_getenv(environment, name);
    g_autofree char *joined = g_strjoin(separator, value, own && *own ? own : NULL, NULL);
    tk_launch_set_variable(launch, name, joined);
}

GStrv tk_environment_with(GStrv changes) {
    GStrv environment = g_get_environ();
    for (; changes && *changes; changes++) {
        const char *equals = strchr(*changes, '=');
        g_autofree char *name = g_strndup(*changes, strcspn(*changes, "="));
        environment = equals ? g_environ_setenv(environment, name, equals + 1, TRUE)
                             : g_environ_unsetenv(environment, name);
    }
    return environment;
}

gboolean tk_command_is(const char *const *command, const char *program) {
    g_autofree char *name = g_path_get_basename(command && *command ? *command : "");
    g_autofree char *pattern = g_strconcat("^(", program, ")\\z", NULL);
    return g_regex_match_simple(pattern, name, G_REGEX_RAW, 0);
}

GStrv tk_command_insert(GStrv command, const char *const *words) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, command[0]);
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_addv(builder, (const char **)command + 1);
    return g_strv_builder_end(builder);
}

char *tk_command_quote(const char *const *command) {
    GString *line = g_string_new(NULL);
    for (const char *const *word = command; *word; word++) {
        gboolean is_plain =
            **word && !(*word)[strspn(*word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_./:=,+@%-")];
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(line, "%s%s", word > command ? " " : "", quoted);
    }
    return g_string_free(line, FALSE);
}

static gboolean starts_with_one_of(const char *choices, const char *ending, const char *word) {
    g_autofree char *pattern = choices ? g_strconcat("^(", choices, ")", ending, NULL) : NULL;
    return pattern && g_regex_match_simple(pattern, word, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

guint tk_option_length(TkOptionWords known, const char *const *words) {
    if (starts_with_one_of(known.options, "$", words[0]) && words[1])
        return 2;
    return starts_with_one_of(known.flags, "$", words[0]) ||
           starts_with_one_of(known.options, "=", words[0]);
}

GStrv tk_words_without(const char *const *words, TkOptionWords known) {
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    while (*words && !g_str_equal(*words, "--")) {
        guint length = tk_option_length(known, words);
        if (length == 0)
            g_strv_builder_add(kept, *words);
        words += MAX(length, 1);
    }
    g_strv_builder_addv(kept, (const char **)words);
    return g_strv_builder_end(kept);
}

const char *tk_option_value(const char *const *words, const char *options) {
    const char *value = NULL;
    while (*words) {
        guint length = tk_option_length((TkOptionWords){.options = options}, words);
        g_autofree char *letter = g_strndup(*words, 2);
        if (length > 0)
            value = length == 2 ? words[1] : strchr(*words, '=') + 1;
        else if (starts_with_one_of(options, "$", letter) && (*words)[2])
            value = *words + 2;
        words += MAX(length, 1);
    }
    return value;
}
