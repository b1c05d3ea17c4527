/* Streams an XML file through Expat. No DTD or other outside entity is loaded. */
#pragma once

#include <glib.h>

typedef struct {
    /* `depth` is 0 for the root. Setting `error` stops the reading. */
    void (*start)(gpointer data, guint depth, const char *name, const char **attributes,
                  GError **error);
    void (*end)(gpointer data, const char *name);              /* or NULL */
    void (*text)(gpointer data, const char *text, int length); /* or NULL */
    /* For a file that is mostly one or two empty elements, which Expat reads too slowly. `skim` is
     * offered each tag that starts with one of `skimmed`. It returns its end if it has dealt with
     * it, and else NULL. Both may be NULL. */
    const char *const *skimmed;
    const char *(*skim)(gpointer data, const char *tag);
} TkXmlHandlers;

/* A message starts with "FILE:LINE: ". */
gboolean tk_xml_read(const char *path, const TkXmlHandlers *handlers, gpointer data,
                     GError **error);
/* "" if there is none. */
const char *tk_xml_attribute(const char **attributes, const char *name);
