/* JaCoCo's execution data: a run of big-endian blocks. Each probe of a class is a block here. */
#include "backends/jvm/text.h"
#include "formats/coverage/readers.h"
#include "formats/input.h"
#include "util/error.h"
#include "util/patterns.h"

#include <stdio.h>

enum {
    HEADER_BLOCK = 0x01,
    SESSION_BLOCK = 0x10,
    CLASS_BLOCK = 0x11,
    VERSION = 0x1007,
    MAGIC = 0xc0c0,
    MOST_PROBES = 1 << 24,
};

typedef struct {
    TkCoverage *coverage;
    FILE *file;
    guint sessions;
    guint sessions_with_classes;
    gboolean has_classes; /* the latest session */
} Reader;

static guint64 read_number(const Reader *reader, guint bytes) {
    guint64 number = 0;
    while (bytes-- > 0)
        number = number << 8 | (guint8)getc(reader->file);
    return number;
}

static char *read_text(const Reader *reader) {
    gsize length = read_number(reader, 2);
    g_autofree guint8 *text = g_malloc(length);
    return tk_java_text(tk_cursor(text, length > 0 ? fread(text, 1, length, reader->file) : 0));
}

static void read_session(Reader *reader) {
    g_autofree char *id = read_text(reader);
    read_number(reader, 2 * sizeof(guint64));
    /* The agent's own choice is the host's name and a random number. */
    gboolean is_chosen = !tk_matches("^[\\w.-]+-[0-9a-f]{5,8}$", id, 0);
    tk_coverage_enter_test(reader->coverage, is_chosen ? id : NULL);
    reader->sessions++;
    reader->has_classes = FALSE;
}

static guint64 read_probe_count(const Reader *reader) {
    guint64 count = 0;
    for (guint shift = 0, byte = 0x80; byte & 0x80 && shift < 35; shift += 7) {
        byte = read_number(reader, 1);
        count |= (guint64)(byte & 0x7f) << shift;
    }
    return count;
}

static gboolean read_class(Reader *reader) {
    TkCoveredFiles *files = reader->coverage->files;
    guint64 id = read_number(reader, sizeof id);
    g_autofree char *name = read_text(reader);
    guint64 count = read_probe_count(reader);
    g_autofree char *file = g_strdup_printf("%.*s.java", (int)strcspn(name, "$"), name);
    TkCoveredFile *source = tk_covered_file(files, file, NULL);
    /* The agent also probes libraries and frameworks, whose sources are not in the project. */
    gboolean is_taken =
        source->kind == TK_SOURCE_RECORDED && (source->source || files->scope->include);
    source->has_run |= is_taken || source->kind == TK_SOURCE_TEST_CODE;
    g_strdelimit(name, "/", '.');
    const TkFunction *class =
        is_taken
            ? tk_sites_intern_function(files->sites, &(TkFunction){source->name, name, name, id})
            : NULL;
    for (guint probe = 0, bits = 0; probe < MIN(count, MOST_PROBES); probe++, bits >>= 1) {
        bits = probe % 8 == 0 ? read_number(reader, 1) : bits;
        if (feof(reader->file))
            return FALSE;
        if (class && bits & 1)
            tk_coverage_add_site(reader->coverage,
                                 tk_sites_add_part(files->sites, class, TK_PART_BLOCK, probe), 1);
    }
    reader->sessions_with_classes += !reader->has_classes;
    reader->has_classes = TRUE;
    return count <= MOST_PROBES && reader->sessions > 0;
}

static gboolean read_block(Reader *reader, int kind) {
    if (kind == HEADER_BLOCK)
        return read_number(reader, 4) == ((guint64)MAGIC << 16 | VERSION);
    if (kind == SESSION_BLOCK)
        read_session(reader);
    return kind == SESSION_BLOCK || (kind == CLASS_BLOCK && read_class(reader));
}

gboolean tk_jacoco_exec_read(TkCoverage *coverage, const char *path, GError **error) {
    coverage->lacks_counts = TRUE;
    coverage->caveat = "JaCoCo's .exec files have no lines, so \"impact\" cannot go by "
                       "them; classes whose source is not in the project are left "
                       "out, unless --include names them";
    g_autoptr(TkFolder) folder = tk_folder_new(error);
    g_autofree char *copy = folder ? tk_input_copy(path, "\x01\xc0\xc0", folder, error) : NULL;
    if (!copy)
        return FALSE;
    Reader reader = {coverage, fopen(copy, "rb")};
    guint first_account = coverage->accounts->len;
    gboolean is_valid = reader.file && getc(reader.file) == HEADER_BLOCK;
    for (int kind = HEADER_BLOCK; is_valid && kind != EOF; kind = getc(reader.file))
        is_valid = read_block(&reader, kind) && !feof(reader.file);
    g_clear_pointer(&reader.file, fclose);
    if (!is_valid)
        return tk_fail(error, "%s: not execution data of JaCoCo 0.7.5 or later, or damaged", path);
    if (coverage->accounts->len > first_account + 1 && reader.sessions_with_classes == 1 &&
        reader.has_classes)
        return tk_fail(error,
                       "%s: its sessions were merged, and no longer say which test ran what: "
                       "import the files that were merged",
                       path);
    return TRUE;
}
