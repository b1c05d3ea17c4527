/* Pieces are dealt out in turn, in waves: long ones while results are small, so that members seldom
 * wait for each other, and short ones while they are large. */
#include "measure/search/team.h"

#include "util/stage.h"

enum {
    FIRST_WAVE = 4, /* pieces for each member */
    LONGEST_WAVE = 1024,
    SMALL_RESULTS = 1 << 24,
    LARGE_RESULTS = 1 << 27,
};

static TkTeam own_team = {.size = 1};

void tk_team_join(TkTeam team) {
    own_team = team;
}

const TkTeam *tk_team(void) {
    return &own_team;
}

/* One member's results travel together, as most are too small for a message of their own. */
static void pass_on(GString **results, guint count, guint sender) {
    guint step = own_team.size;
    g_autofree guint64 *sizes = g_new0(guint64, count / step + 1);
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint piece = sender; piece < count; piece += step) {
        sizes[piece / step] = results[piece]->len;
        g_string_append_len(all, results[piece]->str, (gssize)results[piece]->len);
    }
    own_team.broadcast(sizes, (count / step + 1) * sizeof *sizes, sender);
    gsize total = 0;
    for (guint piece = sender; piece < count; piece += step)
        total += sizes[piece / step];
    own_team.broadcast(g_string_set_size(all, total)->str, total, sender);
    const char *next = all->str;
    for (guint piece = sender; sender != own_team.rank && piece < count; piece += step) {
        g_string_append_len(results[piece], next, (gssize)sizes[piece / step]);
        next += sizes[piece / step];
    }
}

void tk_team_work(guint piece_count, TkProducer produce, TkConsumer consume, gpointer data) {
    gboolean goes_on = TRUE;
    guint length = FIRST_WAVE;
    g_autoptr(TkStage) stage = tk_stage_begin("comparing tests", piece_count);
    for (guint start = 0, count = 0; goes_on && start < piece_count; start += count) {
        count = MIN(length * own_team.size, piece_count - start);
        g_autofree GString **results = g_new0(GString *, count);
        for (guint piece = 0; piece < count; piece++)
            results[piece] = g_string_new(NULL);
#pragma omp parallel for schedule(dynamic) if (count > 1)
        for (guint piece = own_team.rank; piece < count; piece += own_team.size) {
            produce(start + piece, results[piece], data);
            tk_stage_advance(stage, own_team.size);
        }
        for (guint sender = 0; own_team.size > 1 && sender < own_team.size; sender++)
            pass_on(results, count, sender);
        gsize size = 0;
        for (guint piece = 0; piece < count; piece++) {
            size += results[piece]->len;
            goes_on =
                goes_on && consume(start + piece, results[piece]->str, results[piece]->len, data);
            g_string_free(results[piece], TRUE);
        }
        if (size < SMALL_RESULTS)
            length = MIN(2 * length, LONGEST_WAVE);
        else if (size > LARGE_RESULTS)
            length = MAX(length / 2, 1);
    }
}
