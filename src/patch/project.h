/* The files that a patch may change or must take into account: those of the checkout that git does
 * not ignore or, without git, all below the project's root. */
#pragma once

#include "patch/file.h"

typedef struct TkProject TkProject;

TkProject *tk_project_new(const char *root, GError **error);
void tk_project_free(TkProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkProject, tk_project_free)

/* `path` is absolute, or starts from the root. NULL if it is none of the project's text files. */
TkPatchFile *tk_project_file(TkProject *project, const char *path, const TkLanguage *language);
/* Each TkPatchFile that has been asked for, by name. */
GPtrArray *tk_project_opened(const TkProject *project);

/* The absolute paths of the files that hold a word, anywhere. The project keeps the list. */
const GPtrArray *tk_project_holders(TkProject *project, const char *word);
/* The same for the files of a name, in any folder. */
GPtrArray *tk_project_namesakes(const TkProject *project, const char *name);

/* For what is costly to find out. It lasts as long as the project. */
GData **tk_project_memo(TkProject *project);
