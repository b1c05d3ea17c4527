/* The commands. Each takes the words after its name, and returns its exit status. */
#pragma once

#include <glib.h>

typedef enum {
    TK_EXIT_DONE = 0,
    TK_EXIT_FAILED = 1,
    TK_EXIT_BAD_INPUT = 2, /* with `error` set */
} TkExit;

typedef struct TkCommand TkCommand;
typedef TkExit TkCommandFunction(const TkCommand *command, GStrv arguments, GError **error);

struct TkCommand {
    const char *name;
    const char *operands;
    const char *summary;
    const char *example;
    TkCommandFunction *run;
    const char *short_name; /* or NULL */
};

TkCommandFunction tk_command_cc;
TkCommandFunction tk_command_cluster;
TkCommandFunction tk_command_compare;
TkCommandFunction tk_command_distances;
TkCommandFunction tk_command_doctor;
TkCommandFunction tk_command_evaluate;
TkCommandFunction tk_command_explore;
TkCommandFunction tk_command_export;
TkCommandFunction tk_command_extract_similarity;
TkCommandFunction tk_command_failures;
TkCommandFunction tk_command_forget;
TkCommandFunction tk_command_group_similar_tests;
TkCommandFunction tk_command_groups;
TkCommandFunction tk_command_impact;
TkCommandFunction tk_command_import;
TkCommandFunction tk_command_inspect;
TkCommandFunction tk_command_learn;
TkCommandFunction tk_command_merge;
TkCommandFunction tk_command_mutants;
TkCommandFunction tk_command_novelty;
TkCommandFunction tk_command_order;
TkCommandFunction tk_command_plot;
TkCommandFunction tk_command_query;
TkCommandFunction tk_command_record;
TkCommandFunction tk_command_redundant;
TkCommandFunction tk_command_report;
TkCommandFunction tk_command_run;
TkCommandFunction tk_command_select;
TkCommandFunction tk_command_similar;
TkCommandFunction tk_command_tests;
TkCommandFunction tk_command_verify;
TkCommandFunction tk_command_weak;
