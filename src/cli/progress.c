#include "cli/progress.h"

#include "cli/terminal.h"
#include "util/stage.h"

#include <unistd.h>

enum {
    BAR_WIDTH = 20
};

/* A job in the background would write over the shell's prompt. */
static gboolean has_screen(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 ? foreground == getpgrp() : isatty(STDERR_FILENO);
}

/* A line that wraps could not be taken back. */
static void draw(const char *line) {
    if (has_screen())
        fprintf(stderr, "\r%.*s\033[K", (int)tk_terminal_width(stderr) - 1, line);
}

static char *describe_share(const char *stage, guint64 done, guint64 count) {
    g_autofree char *filled = g_strnfill(BAR_WIDTH * MIN(done, count) / MAX(count, 1), '#');
    return g_strdup_printf("%s%s[%-*s]", stage ? stage : "", stage ? " " : "", BAR_WIDTH, filled);
}

static void show_stage(const TkStage *stage) {
    if (!stage) {
        tk_progress_clear();
        return;
    }
    guint64 done = MIN(stage->done, stage->count);
    g_autofree char *share = describe_share(stage->name, done, stage->count);
    guint seconds = (g_get_monotonic_time() - stage->start) / G_USEC_PER_SEC;
    g_autofree char *line =
        stage->count > 0
            ? g_strdup_printf("%s %u%%, %u s", share, (guint)(100 * done / stage->count), seconds)
            : g_strdup_printf("%s, %u s", stage->name, seconds);
    draw(line);
}

void tk_progress_start(void) {
    if (isatty(STDERR_FILENO))
        tk_stages_watch(show_stage);
}

void tk_progress_yield_to_output(void) {
    if (isatty(STDOUT_FILENO))
        tk_stages_watch(NULL);
}

void tk_progress_show_stage(const char *stage, guint done, guint count) {
    g_autofree char *share = describe_share(stage, done, count);
    g_autofree char *line = g_strdup_printf("%s %u/%u", share, done, count);
    draw(line);
}

void tk_progress_show(guint done, guint count) {
    tk_progress_show_stage(NULL, done, count);
}

void tk_progress_clear(void) {
    draw("");
}
