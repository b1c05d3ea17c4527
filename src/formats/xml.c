#include "formats/xml.h"

#include "formats/input.h"
#include "suite/error.h"

#include <expat.h>
#include <string.h>

enum {
    CHUNK_SIZE = 1 << 18,
    DEEPEST_ELEMENT = 1000,
};

typedef struct {
    XML_Parser parser;
    const TkXmlHandlers *handlers;
    gpointer data;
    guint depth;
    GError **error;
} Reader;

static void start_element(void *data, const char *name, const char **attributes) {
    Reader *reader = data;
    if (reader->depth == DEEPEST_ELEMENT)
        tk_fail(reader->error, "nested deeper than the limit of %d", DEEPEST_ELEMENT);
    else
        reader->handlers->start(reader->data, reader->depth, name, attributes, reader->error);
    reader->depth++;
    if (*reader->error)
        XML_StopParser(reader->parser, XML_FALSE);
}

static void end_element(void *data, const char *name) {
    Reader *reader = data;
    reader->depth--;
    if (reader->handlers->end && !*reader->error)
        reader->handlers->end(reader->data, name);
}

static void add_text(void *data, const char *text, int length) {
    ((Reader *)data)->handlers->text(((Reader *)data)->data, text, length);
}

static gboolean parse(XML_Parser parser, TkInput *input, GError **error) {
    for (gssize size = 1; size > 0;) {
        char *buffer = XML_GetBuffer(parser, CHUNK_SIZE);
        size = buffer ? tk_input_read(input, buffer, CHUNK_SIZE, error) : 0;
        if (size < 0 || (buffer && XML_ParseBuffer(parser, (int)size, size == 0)))
            continue;
        if (!*error)
            tk_fail(error, "not XML, or damaged: %s", XML_ErrorString(XML_GetErrorCode(parser)));
        g_prefix_error(error, "%s:%lu: ", tk_input_name(input), XML_GetCurrentLineNumber(parser));
        break;
    }
    return *error == NULL;
}

gboolean tk_xml_read(const char *path, const TkXmlHandlers *handlers, gpointer data,
                     GError **error) {
    g_autoptr(TkInput) input = tk_input_open(path, error);
    if (!input)
        return FALSE;
    Reader reader = {XML_ParserCreate(NULL), handlers, data, 0, error};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader.parser, handlers->text ? add_text : NULL);
    gboolean is_read = parse(reader.parser, input, error);
    XML_ParserFree(reader.parser);
    return is_read;
}

const char *tk_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    }
    return "";
}
