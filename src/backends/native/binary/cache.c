/* An entry is the program's arrays as they lie in memory, each after its size, and all after their
 * checksum. That will do because only the very testkin that wrote an entry ever reads it. */
#include "backends/native/binary/cache.h"

#include "util/varint.h"

#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

enum {
    LONGEST_BUILD_ID = 128,
    CHECKSUM_DIGITS = 32,
    LIFETIME_SECONDS = 30 * 24 * 60 * 60,
    ROUTINE_ARRAYS = 5,
};

static void add_file_state(GChecksum *checksum, const char *path) {
    GStatBuf state = {0};
    g_stat(path, &state);
    const gint64 numbers[] = {state.st_size, state.st_mtim.tv_sec, state.st_mtim.tv_nsec};
    g_checksum_update(checksum, (const guchar *)numbers, sizeof numbers);
}

/* A build id outlives stripping and patching, so the name also holds a checksum of the file, of the
 * state of its separate debug information, and of that of testkin. */
char *tk_cache_entry(const TkImage *image) {
    g_autofree char *build_id = tk_image_build_id(image);
    if (!build_id || strlen(build_id) > LONGEST_BUILD_ID)
        return NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)g_mapped_file_get_contents(image->file),
                      (gssize)g_mapped_file_get_length(image->file));
    g_autofree char *debug_path =
        g_strdup_printf("/usr/lib/debug/.build-id/%.2s/%s.debug", build_id, build_id + 2);
    add_file_state(checksum, debug_path);
    add_file_state(checksum, "/proc/self/exe");
    g_autofree char *name = g_strconcat(build_id, "-", g_checksum_get_string(checksum), NULL);
    return g_build_filename(g_get_user_cache_dir(), "testkin", "analyses", name, NULL);
}

static GArray *array_of(const TkRoutine *routine, guint number) {
    GArray *arrays[ROUTINE_ARRAYS] = {routine->blocks, routine->places, routine->arcs,
                                      routine->flow.definitions, routine->flow.uses};
    return arrays[number];
}

static void write_bytes(GString *output, const void *bytes, gsize size) {
    tk_varint_write(output, size);
    if (size > 0)
        g_string_append_len(output, bytes, (gssize)size);
}

static const char *read_bytes(TkByteReader *reader, gsize *size) {
    *size = tk_varint_read(reader);
    reader->next += *size;
    return (const char *)reader->next - *size;
}

/* NULL for an empty one. */
static char *read_string(TkByteReader *reader) {
    gsize size = 0;
    const char *text = read_bytes(reader, &size);
    return size > 0 ? g_strndup(text, size) : NULL;
}

static void remove_stale_entries(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf state;
        if (g_stat(path, &state) == 0 && state.st_mtime < time(NULL) - LIFETIME_SECONDS)
            g_unlink(path);
    }
}

void tk_cache_save(const char *entry, const TkProgram *program) {
    g_autoptr(GString) output = g_string_new(NULL);
    tk_varint_write(output, program->files->len);
    for (guint index = 0; index < program->files->len; index++)
        write_bytes(output, program->files->pdata[index], strlen(program->files->pdata[index]));
    for (guint index = 0; index < program->routines->len; index++) {
        const TkRoutine *routine = tk_program_routine(program, index);
        write_bytes(output, &routine->facts, sizeof routine->facts);
        write_bytes(output, routine->symbol, routine->symbol ? strlen(routine->symbol) : 0);
        for (guint number = 0; number < ROUTINE_ARRAYS; number++) {
            GArray *array = array_of(routine, number);
            write_bytes(output, array->data, (gsize)array->len * g_array_get_element_size(array));
        }
    }
    g_autofree char *checksum =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)output->str, output->len);
    g_string_prepend(output, checksum);

    g_autofree char *folder = g_path_get_dirname(entry);
    g_mkdir_with_parents(folder, 0700);
    remove_stale_entries(folder);
    g_file_set_contents(entry, output->str, (gssize)output->len, NULL);
}

static void read_routine(TkByteReader *reader, TkRoutine *routine) {
    gsize size = 0;
    memcpy(&routine->facts, read_bytes(reader, &size), sizeof routine->facts);
    routine->symbol = read_string(reader);
    for (guint number = 0; number < ROUTINE_ARRAYS; number++) {
        GArray *array = array_of(routine, number);
        const char *bytes = read_bytes(reader, &size);
        g_array_append_vals(array, bytes, size / g_array_get_element_size(array));
    }
    routine->flow.block_count = routine->blocks->len;
}

TkProgram *tk_cache_load(const char *entry) {
    g_autofree char *input = NULL;
    gsize size = 0;
    if (!g_file_get_contents(entry, &input, &size, NULL) || size < CHECKSUM_DIGITS)
        return NULL;
    TkByteReader reader = {(guint8 *)input + CHECKSUM_DIGITS, (guint8 *)input + size};
    g_autofree char *checksum =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, reader.next, size - CHECKSUM_DIGITS);
    if (!g_str_has_prefix(input, checksum))
        return NULL;
    g_utime(entry, NULL);

    TkProgram *program = tk_program_new();
    for (guint64 count = tk_varint_read(&reader); count > 0; count--) {
        char *path = read_string(&reader);
        g_ptr_array_add(program->files, path ? path : g_strdup(""));
    }
    while (reader.next < reader.end)
        read_routine(&reader, tk_program_add_routine(program));
    return program;
}
