#include "util/secrets.h"

#include "util/error.h"
#include "util/patterns.h"
#include "util/strings.h"

#include <stdlib.h>

#define PLACEHOLDER "<env:%s>"
/* A shorter value stands in too many texts by chance. */
#define SHORTEST_SOUGHT 6

#define SECRET_WORD                                                                                \
    "pass(w(or)?d|phrase)|secrets?|token|credentials?|authorization|(?<=[-_.])(pwd|pass|auth)|"    \
    "(?:api|access|private|licen[cs]e|signing|encryption|master|ssh|deploy|app|client)[-_.]?key|"  \
    "(?-i:(?<=[A-Z]_)KEY)"
/* As in TOKEN_FILE, --password-min-length, SSH_AUTH_SOCK and --no-password. */
#define HARMLESS_NAME                                                                              \
    "[-_.](file|path|dir|sock|url|length|limit|count|size|type|name|user|mode|timeout|rate)$|"     \
    "^-*(no|with|use|skip|max|min)[-_]"
#define HARMLESS_VALUE "^(true|false|yes|no|on|off|none|null|\\d{0,3}|\\*+)$|^(\\.{0,2}/|\\$|<env:)"
#define NAME "(?<![\\w.-])(?<name>(?=[\\w.-]{0,80}?(?:" SECRET_WORD "))[\\w.-]{1,100}+)"
#define VALUE "(?<value>(?<=\")[^\"\\n]+|(?<=')[^'\\n]+|[^\\s\"'&;,|)]+)"

typedef enum {
    PATTERN_NAME,
    PATTERN_HARMLESS_NAME,
    PATTERN_HARMLESS_VALUE,
    PATTERN_SETTING,
    PATTERN_WORD,
    PATTERN_PLACEHOLDER,
    PATTERN_COUNT,
} Pattern;

static GRegex *pattern(Pattern which) {
    static const char *const texts[PATTERN_COUNT] = {
        [PATTERN_NAME] = "(?:" SECRET_WORD ")(?-i)(?![a-z]|(?<=[A-Z])[A-Z])",
        [PATTERN_HARMLESS_NAME] = HARMLESS_NAME,
        [PATTERN_HARMLESS_VALUE] = HARMLESS_VALUE,
        /* An option and its value; a header; NAME=VALUE, as a shell, a URL or a program's source
         * has it; an entry of a dictionary; and the password in a URL. */
        [PATTERN_SETTING] = "(?=--)" NAME " [\"']?(?!-)" VALUE "|"
                            "(?=authorization|x-)" NAME ": (?:bearer |basic |token )?" VALUE
                            "|" NAME "(?:=(?!=)[\"']?| = b?[\"']|[\"']: ?[\"'])" VALUE "|"
                            "://[^/@:\\s]*:(?<value>[^/@\\s]+)@",
        /* What tests may well be named after, although it is some password too. */
        [PATTERN_WORD] = "(?-i)^([A-Z]?[a-z]{0,8}|(?=.*test)[a-z_-]{0,16})$",
        [PATTERN_PLACEHOLDER] = "<env:(\\w+)>",
    };
    return tk_pattern(texts[which], G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_DUPNAMES);
}

static gboolean matches(Pattern which, const char *text) {
    return g_regex_match(pattern(which), text, 0, NULL);
}

/* A key in Base64 may start with a slash. */
static gboolean is_secret(const char *name, const char *value) {
    return matches(PATTERN_NAME, name) && !matches(PATTERN_HARMLESS_NAME, name) &&
           (!matches(PATTERN_HARMLESS_VALUE, value) ||
            (*value == '/' && !g_file_test(value, G_FILE_TEST_EXISTS)));
}

typedef struct {
    char *variable;
    char *value;
} Secret;

struct TkSecrets {
    GArray *known; /* of Secret */
};

static void clear_secret(gpointer secret) {
    g_free(((Secret *)secret)->variable);
    g_free(((Secret *)secret)->value);
}

static const Secret *secret_at(const TkSecrets *secrets, guint index) {
    return &g_array_index(secrets->known, Secret, index);
}

/* --api-token gives API_TOKEN, and -Ddb.password DB_PASSWORD. */
static char *variable_for(const char *name) {
    name += g_str_has_prefix(name, "-D") ? 2 : strspn(name, "-");
    return g_strcanon(g_ascii_strup(name, -1), G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

/* Returns the variable that stands for the value. */
static const char *learn(TkSecrets *secrets, const char *name, const char *value) {
    g_autofree char *plain = variable_for(name);
    guint namesakes = 0;
    for (guint index = 0; index < secrets->known->len; index++) {
        const Secret *own = secret_at(secrets, index);
        if (g_str_equal(own->value, value))
            return own->variable;
        namesakes += g_str_has_prefix(own->variable, plain) &&
                     own->variable[strlen(plain) + strspn(own->variable + strlen(plain),
                                                          "_" G_CSET_DIGITS)] == '\0';
    }
    Secret secret = {namesakes ? g_strdup_printf("%s_%u", plain, namesakes + 1) : g_strdup(plain),
                     g_strdup(value)};
    g_array_append_val(secrets->known, secret);
    return secret.variable;
}

static void set_text(char **text, char *new) {
    g_free(*text);
    *text = new;
}

static gboolean mask_setting(const GMatchInfo *match, GString *result, gpointer secrets) {
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *own = g_match_info_fetch_named(match, "name");
    g_autofree char *value = g_match_info_fetch_named(match, "value");
    const char *name = own && *own ? own : "PASSWORD";
    if (!is_secret(name, value)) {
        g_string_append(result, whole);
        return FALSE;
    }
    const char *start = g_strrstr(whole, value);
    g_string_append_printf(result, "%.*s" PLACEHOLDER "%s", (int)(start - whole), whole,
                           learn(secrets, name, value), start + strlen(value));
    return FALSE;
}

static void mask_settings(TkSecrets *secrets, char **text) {
    if (*text && (matches(PATTERN_NAME, *text) || strstr(*text, "://")))
        set_text(text, g_regex_replace_eval(pattern(PATTERN_SETTING), *text, -1, 0, 0, mask_setting,
                                            secrets, NULL));
}

/* For a word that is NAME=VALUE to its very end, whatever the value holds. */
static void mask_whole_setting(TkSecrets *secrets, char **word) {
    g_autofree char *name = g_strndup(*word, strcspn(*word, "= "));
    const char *rest = *word + strlen(name);
    if (*rest == '=' && is_secret(name, rest + 1))
        set_text(word, g_strdup_printf("%s=" PLACEHOLDER, name, learn(secrets, name, rest + 1)));
    else
        mask_settings(secrets, word);
}

static void mask_command(TkSecrets *secrets, GStrv command) {
    for (GStrv word = command; word && *word; word++) {
        const char *option = word > command && !strpbrk(word[-1], "= ") ? word[-1] : "";
        if (*option == '-' && **word != '-' && is_secret(option, *word) &&
            !g_file_test(*word, G_FILE_TEST_EXISTS))
            set_text(word, g_strdup_printf(PLACEHOLDER, learn(secrets, option, *word)));
        else if (**word == '-')
            mask_whole_setting(secrets, word);
        else
            mask_settings(secrets, word);
    }
}

static void mask_environment(TkSecrets *secrets, GStrv environment) {
    for (GStrv change = environment; change && *change; change++)
        mask_whole_setting(secrets, change);
}

static TkSecrets *new_secrets(const TkSecrets *model) {
    TkSecrets *secrets = g_new(TkSecrets, 1);
    secrets->known = g_array_new(FALSE, FALSE, sizeof(Secret));
    g_array_set_clear_func(secrets->known, clear_secret);
    for (guint index = 0; model && index < model->known->len; index++) {
        const Secret *own = secret_at(model, index);
        g_array_append_vals(secrets->known,
                            &(Secret){g_strdup(own->variable), g_strdup(own->value)}, 1);
    }
    return secrets;
}

/* A URL with a password stands for itself as a whole. */
static TkSecrets *find_inherited(void) {
    TkSecrets *secrets = new_secrets(NULL);
    g_auto(GStrv) names = g_listenv();
    qsort(names, g_strv_length(names), sizeof *names, tk_compare_strings);
    for (GStrv name = names; *name; name++) {
        g_autoptr(TkSecrets) within = new_secrets(NULL);
        g_autofree char *masked = g_strdup(g_getenv(*name));
        mask_settings(within, &masked);
        if (within->known->len > 0 || is_secret(*name, g_getenv(*name)))
            g_array_append_vals(secrets->known,
                                &(Secret){g_strdup(*name), g_strdup(g_getenv(*name))}, 1);
        for (guint index = 0; index < within->known->len; index++)
            learn(secrets, secret_at(within, index)->variable, secret_at(within, index)->value);
    }
    return secrets;
}

TkSecrets *tk_secrets_new(const TkLaunch *launch) {
    static TkSecrets *inherited;
    if (g_once_init_enter(&inherited))
        g_once_init_leave(&inherited, find_inherited());
    TkSecrets *secrets = new_secrets(inherited);
    g_auto(GStrv) environment = launch ? g_strdupv(launch->environment) : NULL;
    g_auto(GStrv) command = launch ? g_strdupv(launch->command) : NULL;
    mask_environment(secrets, environment);
    mask_command(secrets, command);
    return secrets;
}

void tk_secrets_free(TkSecrets *secrets) {
    g_array_unref(secrets->known);
    g_free(secrets);
}

static void replace_by_variable(char **text, const char *value, const char *variable) {
    g_autofree char *placeholder = g_strdup_printf(PLACEHOLDER, variable);
    GString *masked = g_string_new(*text);
    g_string_replace(masked, value, placeholder, 0);
    set_text(text, g_string_free(masked, FALSE));
}

static void mask_values(const TkSecrets *secrets, char **text, gboolean spares_words) {
    for (guint index = 0; *text && index < secrets->known->len; index++) {
        const Secret *own = secret_at(secrets, index);
        if (strlen(own->value) >= SHORTEST_SOUGHT && strstr(*text, own->value) &&
            !(spares_words && matches(PATTERN_WORD, own->value)))
            replace_by_variable(text, own->value, own->variable);
    }
}

void tk_secrets_mask_name(const TkSecrets *secrets, char **name) {
    mask_values(secrets, name, TRUE);
}

void tk_secrets_mask_output(const TkSecrets *secrets, char **output) {
    g_autoptr(TkSecrets) own = new_secrets(secrets);
    mask_values(own, output, FALSE);
    mask_settings(own, output);
    mask_values(own, output, FALSE);
}

static void mask_names(const TkSecrets *secrets, GStrv names) {
    for (; names && *names; names++)
        tk_secrets_mask_name(secrets, names);
}

GStrv tk_command_masked(const char *const *command) {
    g_autoptr(TkSecrets) secrets = tk_secrets_new(NULL);
    GStrv masked = g_strdupv((GStrv)command);
    mask_names(secrets, masked);
    mask_command(secrets, masked);
    return masked;
}

void tk_launch_mask(TkLaunch *launch) {
    g_autoptr(TkSecrets) secrets = tk_secrets_new(launch);
    tk_secrets_mask_name(secrets, &launch->selector);
    tk_launch_set_command(launch, tk_command_masked((const char **)launch->command));
    g_auto(GStrv) listed_by = launch->listed_by;
    launch->listed_by = listed_by ? tk_command_masked((const char **)listed_by) : NULL;
    for (GStrv change = launch->environment; change && *change; change++) {
        g_autofree char *name = g_strndup(*change, strcspn(*change, "="));
        const char *inherited = g_getenv(name);
        if (!inherited || !*inherited || !(*change)[strlen(name)])
            continue;
        g_autofree char *value = g_strdup(*change + strlen(name) + 1);
        replace_by_variable(&value, inherited, name);
        set_text(change, g_strjoin("=", name, value, NULL));
    }
    mask_names(secrets, launch->environment);
    mask_environment(secrets, launch->environment);
}

static gboolean fill_in(const GMatchInfo *match, GString *result, gpointer missing) {
    g_autofree char *variable = g_match_info_fetch(match, 1);
    if (g_getenv(variable))
        g_string_append(result, g_getenv(variable));
    else
        set_text(missing, g_steal_pointer(&variable));
    return FALSE;
}

gboolean tk_command_unmask(GStrv command, GError **error) {
    g_autofree char *missing = NULL;
    for (GStrv word = command; word && *word; word++)
        set_text(word, g_regex_replace_eval(pattern(PATTERN_PLACEHOLDER), *word, -1, 0, 0, fill_in,
                                            &missing, NULL));
    return !missing || tk_fail_with(error, TK_ERROR_NOT_STARTED,
                                    "the recorded command had a secret, which the store does not "
                                    "keep: give it in the variable %s",
                                    missing);
}

gboolean tk_setting_may_be_secret(const char *setting) {
    const gsize shortest_inherited = 8;
    g_auto(GStrv) masked = tk_command_masked((const char *[]){setting, NULL});
    g_auto(GStrv) environment = g_get_environ();
    const char *own = strchr(setting, '=');
    gboolean may_be_inherited = own && own[1] != '/' && strlen(own + 1) >= shortest_inherited;
    for (GStrv variable = environment; may_be_inherited && *variable; variable++) {
        if (g_strcmp0(strchr(*variable, '='), own) == 0)
            return TRUE;
    }
    return !g_str_equal(masked[0], setting);
}
