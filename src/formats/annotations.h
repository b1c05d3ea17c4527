/* Remarks at lines of the source, in the forms that a CI server shows in a pull request. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    const char *summary;
} TkAnnotationRule;

typedef struct {
    const TkAnnotationRule *rule;
    gboolean is_error; /* else a note */
    const char *file;  /* from the top of the checkout; NULL if it is not known */
    guint line;
    const char *subject; /* the same for one thing in each run */
    const char *message;
} TkAnnotation;

/* One line of GitHub's workflow commands. The caller frees it, and the other too. */
char *tk_annotation_for_github(const TkAnnotation *annotation);
/* A log in SARIF 2.1.0 of some TkAnnotation rows. */
char *tk_annotations_as_sarif(const GArray *annotations, const char *version);
