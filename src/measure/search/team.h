/* Shares work among the threads of a process, and among the processes of a team. Every member runs
 * the same code on the same suite, does its part of each shared loop, and then has all results. */
#pragma once

#include <glib.h>

typedef struct {
    guint rank;
    guint size;
    /* Every member calls it. Afterwards all have the bytes that `sender` had. */
    void (*broadcast)(void *bytes, gsize size, guint sender);
} TkTeam;

/* For the whole process, which is otherwise a team of one. */
void tk_team_join(TkTeam team);
const TkTeam *tk_team(void);

/* Appends what a piece of work gives. Runs on several threads. */
typedef void (*TkProducer)(guint piece, GString *result, gpointer data);
/* Takes the results in order, aligned as doubles if their sizes keep that. FALSE ends the work. */
typedef gboolean (*TkConsumer)(guint piece, const void *result, gsize size, gpointer data);

void tk_team_work(guint piece_count, TkProducer produce, TkConsumer consume, gpointer data);
