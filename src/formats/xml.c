#include "formats/xml.h"

#include "formats/input.h"
#include "formats/xml_controls.h"
#include "util/error.h"

#include <expat.h>
#include <string.h>

enum {
    CHUNK_SIZE = 1 << 18,
    DEEPEST_ELEMENT = 1000,
    LONGEST_TAG_MIB = 16, /* or comment. Expat holds each whole */
};

struct TkXmlParser {
    XML_Parser expat;
    TkXmlHandlers handlers;
    gpointer data;
    guint depth;
    GError *error;
    gint64 bytes_fed;
    gint64 bytes_parsed;
};

static void start_element(void *data, const char *name, const char **attributes) {
    TkXmlParser *parser = data;
    if (parser->depth == DEEPEST_ELEMENT)
        tk_fail(&parser->error, "nested deeper than the limit of %d", DEEPEST_ELEMENT);
    else
        parser->handlers.start(parser->data, parser->depth, name, attributes, &parser->error);
    parser->depth++;
    if (parser->error)
        XML_StopParser(parser->expat, XML_FALSE);
}

static void end_element(void *data, const char *name) {
    TkXmlParser *parser = data;
    parser->depth--;
    if (parser->handlers.end && !parser->error)
        parser->handlers.end(parser->data, name);
}

static void add_text(void *data, const char *text, int length) {
    const TkXmlParser *parser = data;
    parser->handlers.text(parser->data, text, length);
}

TkXmlParser *tk_xml_parser_new(const TkXmlHandlers *handlers, gpointer data) {
    TkXmlParser *parser = g_new(TkXmlParser, 1);
    *parser = (TkXmlParser){XML_ParserCreate(NULL), *handlers, data};
    XML_SetUserData(parser->expat, parser);
    XML_SetElementHandler(parser->expat, start_element, end_element);
    XML_SetCharacterDataHandler(parser->expat, handlers->text ? add_text : NULL);
    return parser;
}

void tk_xml_parser_free(TkXmlParser *parser) {
    XML_ParserFree(parser->expat);
    g_free(parser);
}

gboolean tk_xml_parser_feed(TkXmlParser *parser, const char *text, gsize size, GError **error) {
    if (!XML_Parse(parser->expat, text, (int)size, size == 0))
        return parser->error ? tk_fail_from(error, &parser->error)
                             : tk_fail_with(error, TK_ERROR_DAMAGED, "not XML, or damaged XML: %s",
                                            XML_ErrorString(XML_GetErrorCode(parser->expat)));
    parser->bytes_fed += (gint64)size;
    parser->bytes_parsed = MAX(parser->bytes_parsed, XML_GetCurrentByteIndex(parser->expat));
    return parser->bytes_fed - parser->bytes_parsed <= LONGEST_TAG_MIB << 20 ||
           tk_fail(error, "a tag or comment is longer than the limit of %d MiB", LONGEST_TAG_MIB);
}

static gboolean feed_clean(TkXmlParser *parser, GString *pending, const char *text, gsize size,
                           GError **error) {
    g_autoptr(GString) clean =
        tk_xml_take_clean(g_string_append_len(pending, text, (gssize)size), size == 0);
    return (clean->len == 0 || tk_xml_parser_feed(parser, clean->str, clean->len, error)) &&
           (size > 0 || tk_xml_parser_feed(parser, "", 0, error));
}

gboolean tk_xml_read(const char *path, const TkXmlHandlers *handlers, gpointer data,
                     GError **error) {
    g_autoptr(TkInput) input = tk_input_open(path, error);
    if (!input)
        return FALSE;
    g_autoptr(TkXmlParser) parser = tk_xml_parser_new(handlers, data);
    g_autofree char *chunk = g_malloc(CHUNK_SIZE);
    g_autoptr(GString) pending = g_string_new(NULL);
    gboolean cleans = handlers->drops_controls;
    gssize size = 0;
    do {
        size = tk_input_read(input, chunk, CHUNK_SIZE, error);
        /* In UTF-16, which Expat reads itself, every other byte looks like a control. */
        if (parser->bytes_fed + pending->len == 0 && size > 0 && memchr(chunk, 0, MIN(size, 4)))
            cleans = FALSE;
        if (size >= 0 && !(cleans ? feed_clean(parser, pending, chunk, size, error)
                                  : tk_xml_parser_feed(parser, chunk, size, error))) {
            g_prefix_error(error, "%s:%lu: ", tk_input_name(input),
                           XML_GetCurrentLineNumber(parser->expat));
            return FALSE;
        }
    } while (size > 0);
    return size == 0;
}

const char *tk_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    }
    return "";
}
