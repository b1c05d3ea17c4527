#include "formats/annotations.h"

#include "formats/escape.h"
#include "formats/json_file.h"

/* GitHub only reads the escapes of `%`, of line ends and, in a property, of its separators. */
static void append_for_github(GString *line, const char *text, const char *separators) {
    g_autofree char *plain = tk_escape_controls(text);
    tk_escape_append(line, plain, separators);
}

char *tk_annotation_for_github(const TkAnnotation *annotation) {
    GString *line = g_string_new(annotation->is_error ? "::error " : "::notice ");
    if (annotation->file) {
        append_for_github(g_string_append(line, "file="), annotation->file, ":,");
        g_string_append_printf(line, ",line=%u,", MAX(annotation->line, 1));
    }
    append_for_github(g_string_append(line, "title="), annotation->rule->summary, ":,");
    append_for_github(g_string_append(line, "::"), annotation->message, "");
    return g_string_free(line, FALSE);
}

/* In SARIF's plain text, square brackets may make a link, and braces a placeholder. */
static json_t *describe_message(const char *text) {
    g_autofree char *plain = tk_escape_controls(text);
    g_autoptr(GString) escaped = g_string_new(plain);
    static const char *const pairs[][2] = {
        {"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}};
    for (gsize index = 0; index < G_N_ELEMENTS(pairs); index++)
        g_string_replace(escaped, pairs[index][0], pairs[index][1], 0);
    return json_pack("{ss}", "text", escaped->str);
}

static json_t *describe_result(const TkAnnotation *annotation) {
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, annotation->subject, -1);
    json_t *result =
        json_pack("{sssssos{ss}}", "ruleId", annotation->rule->name, "level",
                  annotation->is_error ? "error" : "note", "message",
                  describe_message(annotation->message), "partialFingerprints", "test/v1", digest);
    g_autofree char *uri =
        annotation->file ? g_uri_escape_string(annotation->file, "/", FALSE) : NULL;
    if (uri)
        json_object_set_new(result, "locations",
                            json_pack("[{s{s{ss}s{si}}}]", "physicalLocation", "artifactLocation",
                                      "uri", uri, "region", "startLine", MAX(annotation->line, 1)));
    return result;
}

char *tk_annotations_as_sarif(const GArray *annotations, const char *version) {
    json_t *rules = json_array();
    json_t *results = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < annotations->len; index++) {
        const TkAnnotation *annotation = &g_array_index(annotations, TkAnnotation, index);
        if (g_hash_table_add(seen, (gpointer)annotation->rule))
            json_array_append_new(rules,
                                  json_pack("{sss{ss}}", "id", annotation->rule->name,
                                            "shortDescription", "text", annotation->rule->summary));
        json_array_append_new(results, describe_result(annotation));
    }
    g_autoptr(json_t) log = json_pack("{sssss[{s{s{ssssso}}so}]}", "$schema",
                                      "https://json.schemastore.org/sarif-2.1.0.json", "version",
                                      "2.1.0", "runs", "tool", "driver", "name", "testkin",
                                      "version", version, "rules", rules, "results", results);
    g_autofree char *text = json_dumps(log, JSON_INDENT(2));
    return g_strconcat(text, "\n", NULL);
}
