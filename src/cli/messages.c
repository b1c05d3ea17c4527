#include "cli/messages.h"

#include "advise/caveats.h"
#include "cli/terminal.h"
#include "formats/escape.h"
#include "util/stage.h"
#include "util/strings.h"

#include <math.h>
#include <stdio.h>

enum {
    NAMES_SHOWN = 8,
    NOTICE_HANG = 2,
    ITEM_HANG = 4,
    /* Bytes. A message may quote input, of any size. */
    LONGEST_NOTICE = 2000,
    LONGEST_NAME = 200,
};

/* The place comes first in a message and the way out last, so the middle goes. */
static char *abridge(const char *text, gsize longest) {
    gsize length = strlen(text);
    if (length <= longest)
        return g_strdup(text);
    const char *head_end = g_utf8_find_prev_char(text, text + longest / 2);
    const char *tail = g_utf8_find_next_char(text + length - longest / 2, NULL);
    return g_strdup_printf("%.*s [...] %s", head_end ? (int)(head_end - text) : 0, text, tail);
}

G_GNUC_PRINTF(3, 0)
static void print_line(FILE *output, guint hang, const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *safe = tk_escape_controls(text);
    g_autofree char *brief = abridge(safe, output == stderr ? LONGEST_NOTICE : G_MAXSIZE);
    g_autofree char *line = g_strconcat(output == stderr ? "testkin: " : "", brief, NULL);
    tk_stages_hide();
    if (tk_terminal_width(output) == TK_ANY_WIDTH)
        fprintf(output, "%s\n", line);
    else
        tk_terminal_wrap(output, line, hang);
    tk_stages_reveal();
}

static gboolean are_notices_muted;

void tk_notices_mute(gboolean is_muted) {
    are_notices_muted = is_muted;
}

void tk_notice(const char *format, ...) {
    if (are_notices_muted)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, NOTICE_HANG, format, arguments);
    va_end(arguments);
}

void tk_notice_whole(const char *text) {
    g_autofree char *safe = tk_escape_controls(text);
    tk_stages_hide();
    fprintf(stderr, "testkin: %s\n", safe);
    tk_stages_reveal();
}

void tk_notice_each(const GPtrArray *messages) {
    for (guint index = 0; index < messages->len; index++)
        tk_notice("%s", (const char *)messages->pdata[index]);
}

void tk_notice_list(const char *heading, char *const *names, guint count) {
    if (count == 0)
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint index = 0; index < MIN(count, NAMES_SHOWN); index++) {
        g_autofree char *name = abridge(names[index], LONGEST_NAME);
        tk_list_append(list, "%s", name);
    }
    if (count > NAMES_SHOWN)
        g_string_append_printf(list, " and %u more", count - NAMES_SHOWN);
    tk_notice("%s: %s", heading, list->str);
}

void tk_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(stdout, 0, format, arguments);
    va_end(arguments);
}

void tk_say_hanging(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(stdout, ITEM_HANG, format, arguments);
    va_end(arguments);
}

void tk_tell(TkTableFormat table_format, const char *format, ...) {
    gboolean is_said = tk_format_is_for_people(table_format);
    if (!is_said && are_notices_muted)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line(is_said ? stdout : stderr, is_said ? 0 : NOTICE_HANG, format, arguments);
    va_end(arguments);
}

char *tk_describe_seconds(double seconds) {
    const double minute = 60;
    if (seconds < 1)
        return g_strdup_printf("%.*f ms", seconds < 0.001 ? 3 : 1, seconds * 1000);
    if (seconds < minute)
        return g_strdup_printf("%.1f s", seconds);
    return g_strdup_printf("%.0f min %.0f s", floor(seconds / minute),
                           floor(fmod(seconds, minute)));
}

void tk_notice_changed_functions(const TkSuite *suite, const TkTest *const *tests, guint count) {
    g_autofree char *caveat = tk_caveat_of_changed_functions(suite, tests, count);
    if (caveat)
        tk_notice("%s", caveat);
}

void tk_notice_intake(const char *verb, const TkIntake *intake, const char *store_path) {
    tk_notice("%s %u test%s into %s", verb, intake->taken, tk_plural(intake->taken), store_path);
    if (intake->others > 0 && intake->is_whole && intake->lacks_a_part)
        tk_notice(
            "earlier tests that did not appear, and stay unjudged as a shard did not finish: %u",
            intake->others);
    else if (intake->others > 0 && intake->is_whole)
        tk_notice("earlier tests that did not appear, and will no longer be used: %u",
                  intake->others);
    else if (intake->others > 0)
        tk_notice("earlier tests that did not appear, and stay: %u; if they are gone, add --whole",
                  intake->others);
}

/* People leave out a test's package, file or command, and Maven spells a method with #. */
char *tk_hint_for_name(const TkSuite *suite, const char *name) {
    g_autofree char *part = g_strdelimit(g_strdup(name), "#", ':');
    const char *const endings[] = {"", "*"};
    for (gsize index = 0; index < G_N_ELEMENTS(endings); index++) {
        g_autofree char *glob = g_strconcat("*", part, endings[index], NULL);
        for (guint test = 0; test < tk_suite_size(suite); test++) {
            const char *own = tk_suite_test(suite, test)->name;
            if (g_pattern_match_simple(glob, own))
                return g_strdup_printf("whole names count, such as \"%s\"", own);
        }
    }
    return g_strdup("\"testkin tests\" lists them");
}
