#include "formats/xml.h"

#include "formats/input.h"
#include "suite/error.h"

#include <expat.h>
#include <string.h>

enum {
    CHUNK_SIZE = 1 << 18,
    DEEPEST_ELEMENT = 1000,
    LONGEST_TAG_MIB = 16, /* or comment. Expat holds each whole */
};

typedef struct {
    XML_Parser parser;
    const TkXmlHandlers *handlers;
    gpointer data;
    guint depth;
    GError **error;
    gboolean may_skim;
    gint64 bytes_fed;
    gint64 bytes_parsed;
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

static gboolean feed(Reader *reader, const char *text, const char *end, gboolean is_last) {
    reader->bytes_fed += end - text;
    return (text == end && !is_last) || XML_Parse(reader->parser, text, (int)(end - text), is_last);
}

static gboolean is_skimmed(Reader *reader, const char *tag) {
    /* What follows may be within a comment or CDATA. */
    reader->may_skim &= tag[1] != '!' || tag[2] == 'D';
    for (const char *const *start = reader->handlers->skimmed; *start; start++) {
        if (tag[1] == (*start)[1] && strncmp(tag, *start, strlen(*start)) == 0)
            return reader->may_skim;
    }
    return FALSE;
}

static gboolean parse_chunk(Reader *reader, const char *text, const char *end) {
    for (const char *tag = text; reader->may_skim && tag && tag < end;) {
        const char *rest = NULL;
        if (*tag == '<' && is_skimmed(reader, tag)) {
            if (!feed(reader, text, tag, FALSE))
                return FALSE;
            rest = reader->handlers->skim(reader->data, tag);
            text = rest ? rest : tag;
        }
        tag = rest ? rest : memchr(tag + 1, '<', end - tag - 1);
    }
    return text >= end || feed(reader, text, end, FALSE);
}

static gboolean check_progress(Reader *reader, GError **error) {
    reader->bytes_parsed = MAX(reader->bytes_parsed, XML_GetCurrentByteIndex(reader->parser));
    return reader->bytes_fed - reader->bytes_parsed <= LONGEST_TAG_MIB << 20 ||
           tk_fail(error, "a tag or comment is longer than the limit of %d MiB", LONGEST_TAG_MIB);
}

/* A chunk ends before a tag where it can, so that Expat never holds back a part of one. */
static gboolean parse(Reader *reader, TkInput *input, GError **error) {
    g_autofree char *buffer = g_malloc(CHUNK_SIZE + 1);
    gboolean is_sound = TRUE;
    for (gssize kept = 0, size = 1; is_sound && size > 0;) {
        size = tk_input_read(input, buffer + kept, CHUNK_SIZE - kept, error);
        if (size < 0)
            return FALSE;
        char *end = buffer + kept + size;
        *end = '\0';
        char *cut = size > 0 ? memrchr(buffer, '<', end - buffer) : NULL;
        cut = cut && cut > buffer ? cut : end;
        is_sound = parse_chunk(reader, buffer, cut) && check_progress(reader, error) &&
                   (size > 0 || feed(reader, end, end, TRUE));
        kept = end - cut;
        memmove(buffer, cut, kept);
    }
    if (!is_sound && !*error)
        tk_fail(error, "not XML, or damaged: %s",
                XML_ErrorString(XML_GetErrorCode(reader->parser)));
    g_prefix_error(error, "%s:%lu: ", tk_input_name(input),
                   XML_GetCurrentLineNumber(reader->parser));
    return is_sound;
}

gboolean tk_xml_read(const char *path, const TkXmlHandlers *handlers, gpointer data,
                     GError **error) {
    g_autoptr(TkInput) input = tk_input_open(path, error);
    if (!input)
        return FALSE;
    Reader reader = {XML_ParserCreate(NULL), handlers, data, 0, error, handlers->skim != NULL};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader.parser, handlers->text ? add_text : NULL);
    gboolean is_read = parse(&reader, input, error);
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
