/* The lines of a dump that matter, with positions and names uncompressed:
 *
 *     ob=PATH                         the file that the lines below are about
 *     ADDRESS COUNT                   an instruction
 *     jump=COUNT TARGET               these three are followed by a line with their own address
 *     jcnd=COUNT/EXECUTIONS TARGET
 *     calls=COUNT TARGET              after cob=PATH if the target is in another file
 */
#include "backends/native/valgrind/callgrind_trace.h"

#include "backends/native/wire/recording.h"
#include "record/draft.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    TkTrace *trace;
    TkTracedFile *file; /* NULL while the lines are of no interest */
    GHashTable *seen;   /* the files that this dump has named */
    gboolean is_unplaced;
    gboolean has_events;
    gboolean is_far_call;
    gboolean awaits_source; /* of the jump below */
    guint64 jump_count;
    guint64 jump_target;
} Parser;

static void free_file(gpointer data) {
    TkTracedFile *file = data;
    g_free(file->path);
    g_free(file->version);
    g_array_unref(file->events);
    tk_numbering_free(file->numbering);
    g_free(file);
}

TkTrace *tk_trace_new(const TkScope *scope) {
    TkTrace *trace = g_new(TkTrace, 1);
    *trace = (TkTrace){scope, g_ptr_array_new_with_free_func(free_file)};
    return trace;
}

void tk_trace_free(TkTrace *trace) {
    g_ptr_array_unref(trace->files);
    g_free(trace);
}

char *tk_trace_file_version(const char *path) {
    GStatBuf state;
    if (g_stat(path, &state) != 0)
        return NULL;
    return g_strdup_printf("%lu %ld %ld.%ld %s", state.st_ino, state.st_size, state.st_mtim.tv_sec,
                           state.st_mtim.tv_nsec, path);
}

static gboolean has_path(gconstpointer file, gconstpointer path) {
    return g_str_equal(((const TkTracedFile *)file)->path, path);
}

/* Code that lies in no file, or outside a file's .text, is under the name "???". */
static void enter_file(Parser *parser, const char *path) {
    GPtrArray *files = parser->trace->files;
    parser->file = NULL;
    parser->is_unplaced = !g_path_is_absolute(path);
    if (parser->is_unplaced)
        return;
    guint index = files->len;
    if (!g_ptr_array_find_with_equal_func(files, path, has_path, &index)) {
        TkTracedFile file = {g_strdup(path),
                             tk_trace_file_version(path),
                             tk_binary_scope_of(parser->trace->scope, path),
                             FALSE,
                             g_array_new(FALSE, FALSE, sizeof(TkTraceEvent)),
                             tk_numbering_new()};
        g_ptr_array_add(files, g_memdup2(&file, sizeof file));
    }
    TkTracedFile *file = files->pdata[index];
    if (file->scope == TK_BINARY_SYSTEM || file->scope == TK_BINARY_EXCLUDED)
        return;
    parser->file = file;
    if (g_hash_table_add(parser->seen, file)) {
        g_autofree char *version = tk_trace_file_version(path);
        if (g_strcmp0(version, file->version) != 0)
            g_clear_pointer(&file->version, g_free);
    }
}

static void merge_slices(TkTrace *trace) {
    for (guint number = 0; number < trace->files->len; number++) {
        GArray *events = ((TkTracedFile *)trace->files->pdata[number])->events;
        for (guint index = 0; index < events->len; index++) {
            TkTraceEvent *event = &g_array_index(events, TkTraceEvent, index);
            event->slices = tk_wire_merge_slices(event->slices, 1);
        }
    }
    trace->level++;
}

static void add_event(Parser *parser, guint64 address, guint64 target, guint64 count) {
    TkTracedFile *file = parser->file;
    TkTrace *trace = parser->trace;
    file->is_out_of_reach |= address > G_MAXUINT32;
    if (count == 0 || address > G_MAXUINT32 || target > G_MAXUINT32)
        return;
    if (trace->steps >> trace->level >= TK_DRAFT_SLICE_COUNT)
        merge_slices(trace);
    guint32 number = tk_numbering_add(file->numbering, address << 32 | target);
    if (number == file->events->len)
        g_array_append_vals(file->events, &(TkTraceEvent){address, target}, 1);
    TkTraceEvent *event = &g_array_index(file->events, TkTraceEvent, number);
    event->count += count;
    event->slices |= 1U << (trace->steps >> trace->level);
    parser->has_events = TRUE;
}

static void read_position(Parser *parser, const char *line) {
    char *rest = NULL;
    guint64 address = strtoull(line, &rest, 16);
    if (!parser->awaits_source)
        add_event(parser, address, 0, strtoull(rest, NULL, 10));
    else if (!parser->is_far_call && parser->jump_target)
        add_event(parser, address, parser->jump_target, parser->jump_count);
    parser->awaits_source = FALSE;
    parser->is_far_call = FALSE;
}

/* The linker's stubs and every file's _init are unplaced too. But stubs never branch, and _init
 * only skips one short call. */
static void read_unplaced_line(Parser *parser, const char *line) {
    const guint64 skip_in_init = 4;
    if (parser->awaits_source && parser->jump_target - strtoull(line, NULL, 16) != skip_in_init)
        parser->trace->has_unplaced_code = TRUE;
    parser->awaits_source = g_str_has_prefix(line, "jcnd=");
    if (parser->awaits_source)
        parser->jump_target = strtoull(line + strcspn(line, " "), NULL, 16);
}

static void read_line(Parser *parser, const char *line) {
    if (g_str_has_prefix(line, "ob=")) {
        enter_file(parser, line + strlen("ob="));
    } else if (parser->is_unplaced) {
        read_unplaced_line(parser, line);
    } else if (!parser->file) {
        return;
    } else if (line[0] == '0') {
        read_position(parser, line);
    } else if (g_str_has_prefix(line, "cob=")) {
        parser->is_far_call = TRUE;
    } else if (g_str_has_prefix(line, "jump=") || g_str_has_prefix(line, "jcnd=") ||
               g_str_has_prefix(line, "calls=")) {
        parser->awaits_source = TRUE;
        parser->jump_count = strtoull(strchr(line, '=') + 1, NULL, 10);
        parser->jump_target = strtoull(line + strcspn(line, " "), NULL, 16);
    }
}

void tk_trace_add_dump(TkTrace *trace, char *text) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Parser parser = {trace, NULL, seen};
    while (text)
        read_line(&parser, strsep(&text, "\n"));
    trace->steps += parser.has_events;
}
