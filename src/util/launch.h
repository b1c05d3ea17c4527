/* A command, and where and how it runs. */
#pragma once

#include <glib.h>

typedef struct {
    char *runner;   /* the name of what listed it; NULL for a command that runs no tests */
    char *selector; /* what that runner knows it by */
    GStrv command;
    char *folder;      /* NULL for the working folder */
    GStrv environment; /* only the changes: NAME=VALUE, or NAME to unset it; the last one counts */
    GStrv listed_by;   /* the runner's own command, with the user's options; or NULL */
} TkLaunch;

void tk_launch_copy(TkLaunch *copy, const TkLaunch *launch);
void tk_launch_clear(TkLaunch *launch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkLaunch, tk_launch_clear)

/* Whether both run the same command in the same way. */
gboolean tk_launch_equal(const TkLaunch *first, const TkLaunch *second);

/* These change a launch that owns its strings. The first takes `command`. */
void tk_launch_set_command(TkLaunch *launch, GStrv command);
void tk_launch_set_folder(TkLaunch *launch, const char *folder);
void tk_launch_add_words(TkLaunch *launch, const char *const *words);
/* A `value` of NULL unsets it. */
void tk_launch_set_variable(TkLaunch *launch, const char *name, const char *value);
/* Puts `value` before the one that the command would have had. */
void tk_launch_prepend_variable(TkLaunch *launch, const char *name, const char *value,
                                const char *separator);

/* This process's environment with `changes` applied, which may be NULL. */
GStrv tk_environment_with(GStrv changes);

/* Whether the command's first word, without its folder, is all matched by a regular expression. */
gboolean tk_command_is(const char *const *command, const char *program);
/* A copy of a command with more words just after the program. */
GStrv tk_command_insert(GStrv command, const char *const *words);
/* As one line, with quotes where a shell needs them. The caller frees it. */
char *tk_command_quote(const char *const *command);

/* Some of a program's options, as regular expressions. Either may be NULL. */
typedef struct {
    const char *flags;
    const char *options; /* that take a value, after = or as the next word */
} TkOptionWords;

/* How many of the first words are one such option: 0, 1 or 2. */
guint tk_option_length(TkOptionWords known, const char *const *words);
/* A copy of some words without those options. What follows "--" stays. */
GStrv tk_words_without(const char *const *words, TkOptionWords known);
/* The value of the last such option, which a single letter may also have attached; or NULL. */
const char *tk_option_value(const char *const *words, const char *options);
