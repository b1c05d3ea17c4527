/* The one way into XML: a stream, through Expat. No DTD or other outside entity is loaded. */
#pragma once

#include <glib.h>

typedef struct {
    /* `depth` is 0 for the root. Setting `error` stops the reading. */
    void (*start)(gpointer data, guint depth, const char *name, const char **attributes,
                  GError **error);
    void (*end)(gpointer data, const char *name);              /* or NULL */
    void (*text)(gpointer data, const char *text, int length); /* or NULL */
    /* Tools copy what a test printed into their reports, with colours and other characters that XML
     * forbids. For tk_xml_read(). */
    gboolean drops_controls;
} TkXmlHandlers;

/* A message starts with "FILE:LINE: ". */
gboolean tk_xml_read(const char *path, const TkXmlHandlers *handlers, gpointer data,
                     GError **error);
/* "" if there is none. */
const char *tk_xml_attribute(const char **attributes, const char *name);

/* For a caller that has begun to read the file itself. */
typedef struct TkXmlParser TkXmlParser;

TkXmlParser *tk_xml_parser_new(const TkXmlHandlers *handlers, gpointer data);
void tk_xml_parser_free(TkXmlParser *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkXmlParser, tk_xml_parser_free)
/* A `size` of 0 ends the document. */
gboolean tk_xml_parser_feed(TkXmlParser *parser, const char *text, gsize size, GError **error);
