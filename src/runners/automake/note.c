/* Turns what make would have run for one test into a job. */
#include "runners/automake/automake.h"

#include "util/patterns.h"
#include "util/strings.h"

#include <stdlib.h>

enum {
    FIELD_FOLDER,
    FIELD_REDIRECTIONS,
    FIELD_COUNT,
    FIELD_ARGUMENTS,
};

/* After the first argument, which tells the kind. */
enum {
    DRIVEN_LOG = 1,
    DRIVEN_PREREQUISITES,
    DRIVEN_COMMAND,
};
enum {
    SERIAL_NAME = 1,
    SERIAL_MUST_FAIL,
    SERIAL_PATH,
    SERIAL_PREFIX,
    SERIAL_REDIRECTIONS,
    SERIAL_END,
};

#define OWN_VARIABLES                                                                              \
    "^(MAKE(FLAGS|LEVEL|OVERRIDES|_TERM\\w+)|MFLAGS|(OLD)?PWD|SHLVL|_|TESTKIN_(PLUGIN|NOTES))(=|$" \
    ")"

/* A driver other than Automake's plain one may judge in any way, so it runs, and its file of
 * results gives the status. $0 is the test's log. */
#define THROUGH_DRIVER                                                                             \
    "\"$@\"; cat \"$0\"; has() { grep -Eq \"^:test-result: *($1)\" \"${0%.log}.trs\"; }; "         \
    "has ERROR && exit 99; has 'FAIL|XPASS' && exit 1; has 'PASS|XFAIL' && exit; "                 \
    "has SKIP && exit 77; exit 99"

static gboolean is_own_variable(const char *setting) {
    return tk_matches(OWN_VARIABLES, setting, G_REGEX_RAW);
}

/* In the order of their names, as a shell's own order is none. */
static GStrv find_changes(GStrv environment) {
    g_auto(GStrv) inherited = g_get_environ();
    g_autoptr(GPtrArray) changes = tk_strings_new();
    for (GStrv setting = environment; *setting; setting++) {
        if (!g_strv_contains((const char **)inherited, *setting) && !is_own_variable(*setting))
            tk_strings_add_sorted(changes, *setting);
    }
    for (GStrv setting = inherited; *setting; setting++) {
        g_autofree char *name = g_strndup(*setting, strcspn(*setting, "="));
        if (!g_environ_getenv(environment, name) && !is_own_variable(name))
            tk_strings_add_sorted(changes, name);
    }
    g_ptr_array_add(changes, NULL);
    return (GStrv)g_ptr_array_steal(changes, NULL);
}

static TkJob *new_job(const char *top, const char *folder, const char *name, GStrv command) {
    const char *below = g_str_has_prefix(folder, top) ? folder + strlen(top) : folder;
    below += *below == '/';
    g_autofree char *whole_name = g_strconcat(below, *below ? "/" : "", name, NULL);
    TkJob *job = tk_job_new(whole_name, TK_AUTOMAKE, (const char **)command);
    tk_launch_set_folder(&job->launch, folder);
    job->skip_status = TK_USUAL_SKIP_STATUS;
    return job;
}

static void run_through_shell(TkJob *job, const char *script, const char *first) {
    tk_launch_set_command(&job->launch, tk_strings_join((char *[]){"/bin/sh", "-c", (char *)script,
                                                                   (char *)first, NULL},
                                                        job->launch.command));
}

static void keep_logs(TkJob *job, GStrv arguments) {
    g_autofree char *names =
        g_strjoin(" ", arguments[DRIVEN_LOG], arguments[DRIVEN_PREREQUISITES], NULL);
    GStrv logs = g_strsplit(g_strstrip(names), " ", -1);
    for (GStrv log = logs; *log; log++) {
        g_autofree char *relative = *log;
        *log = g_canonicalize_filename(relative, job->launch.folder);
    }
    job->data = logs;
    job->free_data = (GDestroyNotify)g_strfreev;
}

/* DRIVER --test-name NAME OPTION... -- COMMAND */
static TkJob *read_driven(const char *top, const char *folder, GStrv arguments) {
    GStrv driver = arguments + DRIVEN_COMMAND;
    guint length = 0;
    gboolean is_plain = FALSE;
    for (; driver[length] && !g_str_equal(driver[length], "--"); length++)
        is_plain |= tk_command_is((const char **)driver + length, "test-driver");
    g_autofree const char **options = g_new0(const char *, length + 1);
    memcpy((void *)options, driver, length * sizeof *options);
    const char *name = tk_option_value(options, "--test-name");
    if (!name || !driver[length] || !driver[length + 1])
        return NULL;
    TkJob *job = new_job(top, folder, name, is_plain ? driver + length + 1 : driver);
    keep_logs(job, arguments);
    if (!is_plain)
        run_through_shell(job, THROUGH_DRIVER, arguments[DRIVEN_LOG]);
    job->must_fail =
        is_plain && g_strcmp0(tk_option_value(options, "--expect-failure"), "yes") == 0;
    job->has_hard_errors =
        !is_plain || g_strcmp0(tk_option_value(options, "--enable-hard-errors"), "no") != 0;
    return job;
}

static TkJob *read_serial(const char *top, const char *folder, GStrv arguments) {
    TkJob *job =
        new_job(top, folder, arguments[SERIAL_NAME], (char *[]){arguments[SERIAL_PATH], NULL});
    job->must_fail = g_str_equal(arguments[SERIAL_MUST_FAIL], "yes");
    g_autofree char *script = g_strconcat("tst=$0; ", arguments[SERIAL_PREFIX], " \"$1\" ",
                                          arguments[SERIAL_REDIRECTIONS], NULL);
    if (*arguments[SERIAL_PREFIX] || *arguments[SERIAL_REDIRECTIONS])
        run_through_shell(job, script, arguments[SERIAL_NAME]);
    return job;
}

static TkJob *read_local(const char *top, const char *folder, const char *const *make) {
    g_auto(GStrv) command = tk_words_without(make, (TkOptionWords){"check"});
    TkJob *job = new_job(top, folder, "check-local", command);
    tk_launch_add_words(&job->launch, (const char *[]){"check-local", NULL});
    job->runs_alone = TRUE;
    return job;
}

static TkJob *read_arguments(const char *top, const char *folder, GStrv arguments,
                             const char *const *make) {
    guint count = g_strv_length(arguments);
    if (count > DRIVEN_COMMAND && g_str_equal(arguments[0], "driven"))
        return read_driven(top, folder, arguments);
    if (count == SERIAL_END && g_str_equal(arguments[0], "serial"))
        return read_serial(top, folder, arguments);
    return count > 0 && g_str_equal(arguments[0], "local") ? read_local(top, folder, make) : NULL;
}

TkJob *tk_automake_read_note(const char *text, gsize size, const char *top,
                             const char *const *make) {
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    for (const char *field = text; field < text + size; field += strlen(field) + 1)
        g_ptr_array_add(fields, (char *)field);
    guint64 count = fields->len > FIELD_COUNT ? strtoull(fields->pdata[FIELD_COUNT], NULL, 10) : 0;
    if (count == 0 || count > fields->len - FIELD_ARGUMENTS ||
        !g_path_is_absolute(fields->pdata[FIELD_FOLDER]))
        return NULL;
    g_ptr_array_insert(fields, FIELD_ARGUMENTS + (int)count, NULL);
    g_ptr_array_add(fields, NULL);
    GStrv all = (GStrv)fields->pdata;
    TkJob *job = read_arguments(top, all[FIELD_FOLDER], all + FIELD_ARGUMENTS, make);
    if (!job)
        return NULL;
    job->may_crash = TRUE;
    job->launch.environment = find_changes(all + FIELD_ARGUMENTS + count + 1);
    g_autofree char *script = g_strconcat("exec \"$@\"", all[FIELD_REDIRECTIONS], NULL);
    if (*all[FIELD_REDIRECTIONS] && job->data)
        run_through_shell(job, script, "sh");
    return job;
}
