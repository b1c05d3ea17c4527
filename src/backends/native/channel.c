#include "backends/native/channel.h"

#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Address space, not memory: only the pages that are touched exist. */
#define LARGEST_CAPACITY ((guint64)G_MAXUINT32 + 1 - 65536)

enum {
    SMALLEST_CAPACITY = 1 << 16,
    LONGEST_NAME = 4096,
};

struct TkChannel {
    int file;
    char *path;
    TkWireHeader *header;
    guint64 capacity;
    gboolean is_damaged;
};

static guint64 aligned(guint64 size) {
    return (size + TK_WIRE_ALIGNMENT - 1) / TK_WIRE_ALIGNMENT * TK_WIRE_ALIGNMENT;
}

/* Stays within `ulimit -f`, and leaves room for others under `ulimit -v`. */
static guint64 allowed_capacity(void) {
    const guint64 share_of_address_space = 16;
    struct rlimit file_size = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit address_space = file_size;
    getrlimit(RLIMIT_FSIZE, &file_size);
    getrlimit(RLIMIT_AS, &address_space);
    guint64 limit = MIN(file_size.rlim_cur, address_space.rlim_cur / share_of_address_space);
    return CLAMP(limit, SMALLEST_CAPACITY, LARGEST_CAPACITY);
}

static gboolean write_globs(TkWireHeader *header, TkWireRole role, const char *const *globs,
                            GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (; globs && *globs; globs++)
        g_string_append_printf(text, "%s\n", *globs);
    if (strchr(text->str, '['))
        return tk_fail(error, "a glob for functions knows only * and ?, not [");
    if (g_strlcpy(header->globs[role], text->str, TK_WIRE_GLOBS_SIZE) >= TK_WIRE_GLOBS_SIZE)
        return tk_fail(error, "the globs for functions are longer than the limit of %d bytes",
                       TK_WIRE_GLOBS_SIZE - 1);
    return TRUE;
}

/* Sealed, so that no program can shrink it under the reader. */
static gboolean map_memory(TkChannel *channel) {
    channel->file = memfd_create("testkin", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (channel->file < 0 || ftruncate(channel->file, (off_t)channel->capacity) != 0 ||
        fcntl(channel->file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) != 0)
        return FALSE;
    void *memory =
        mmap(NULL, channel->capacity, PROT_READ | PROT_WRITE, MAP_SHARED, channel->file, 0);
    channel->header = memory == MAP_FAILED ? NULL : memory;
    return channel->header != NULL;
}

TkChannel *tk_channel_new(const TkFunctionGlobs *globs, GError **error) {
    g_autoptr(TkChannel) channel = g_new0(TkChannel, 1);
    channel->capacity = allowed_capacity();
    if (!map_memory(channel)) {
        tk_fail(error, "cannot make memory to share with the tests: %s", g_strerror(errno));
        return NULL;
    }
    /* A path and no inherited descriptor, since programs and shells close those. */
    channel->path = g_strdup_printf("/proc/%d/fd/%d", getpid(), channel->file);

    TkWireHeader *header = channel->header;
    header->magic = TK_WIRE_MAGIC;
    header->version = TK_WIRE_VERSION;
    header->segment = (TkWireOffset)aligned(sizeof *header);
    header->used = header->segment + aligned(sizeof(TkWireSegment));
    if (!write_globs(header, TK_WIRE_TEST_FUNCTION, globs->tests, error) ||
        !write_globs(header, TK_WIRE_SETUP, globs->setups, error) ||
        !write_globs(header, TK_WIRE_TEARDOWN, globs->teardowns, error))
        return NULL;
    return g_steal_pointer(&channel);
}

void tk_channel_free(TkChannel *channel) {
    if (channel->header)
        munmap(channel->header, channel->capacity);
    if (channel->file >= 0)
        close(channel->file);
    g_free(channel->path);
    g_free(channel);
}

void tk_channel_take_roster(TkChannel *channel) {
    channel->header->takes_roster = TRUE;
}

const char *tk_channel_path(const TkChannel *channel) {
    return channel->path;
}

guint64 tk_channel_mark(const TkChannel *channel) {
    return (TK_WIRE_MARK << TK_WIRE_MARK_BITS | getpid()) << TK_WIRE_MARK_BITS | channel->file;
}

gboolean tk_channel_is_in_use(const TkChannel *channel) {
    if (flock(channel->file, LOCK_EX | LOCK_NB) != 0)
        return TRUE;
    flock(channel->file, LOCK_UN);
    return FALSE;
}

guint32 tk_channel_trouble(const TkChannel *channel) {
    return channel->header->trouble;
}

gboolean tk_channel_is_damaged(const TkChannel *channel) {
    return channel->is_damaged || channel->header->magic != TK_WIRE_MAGIC;
}

void tk_channel_note_damage(TkChannel *channel) {
    channel->is_damaged = TRUE;
}

void tk_channel_forget_damage(TkChannel *channel) {
    channel->is_damaged = FALSE;
}

static guint64 used_size(const TkChannel *channel) {
    guint64 used = channel->header->used;
    return MIN(used, channel->capacity);
}

const void *tk_channel_at(TkChannel *channel, TkWireOffset offset, guint64 size) {
    if (offset >= sizeof(TkWireHeader) && offset % TK_WIRE_ALIGNMENT == 0 &&
        offset + size <= used_size(channel))
        return (const char *)channel->header + offset;
    channel->is_damaged = TRUE;
    return NULL;
}

char *tk_channel_string(TkChannel *channel, TkWireOffset offset) {
    const char *text = offset ? tk_channel_at(channel, offset, 1) : NULL;
    gsize room = MIN(channel->capacity - offset, LONGEST_NAME);
    return text ? g_strndup(text, strnlen(text, room)) : g_strdup("");
}

/* Copies the next record of a list, unless the list has ended or runs in a circle. */
static gboolean follow(TkChannel *channel, GHashTable *seen, TkWireOffset offset, void *copy,
                       gsize size) {
    const void *record = offset ? tk_channel_at(channel, offset, size) : NULL;
    if (!record)
        return FALSE;
    memcpy(copy, record, size);
    gboolean is_new = g_hash_table_add(seen, GUINT_TO_POINTER(offset));
    channel->is_damaged |= !is_new;
    return is_new;
}

GArray *tk_channel_segments(TkChannel *channel) {
    g_autoptr(GArray) newest_first = g_array_new(FALSE, FALSE, sizeof(TkWireSegment));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    TkWireSegment segment = {.previous = channel->header->segment};
    while (follow(channel, seen, segment.previous, &segment, sizeof segment))
        g_array_append_val(newest_first, segment);
    GArray *segments = g_array_sized_new(FALSE, FALSE, sizeof segment, newest_first->len);
    for (guint index = newest_first->len; index-- > 0;)
        g_array_append_val(segments, g_array_index(newest_first, TkWireSegment, index));
    return segments;
}

void tk_channel_counter_sets(TkChannel *channel, const TkWireSegment *segment, GArray *views) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    TkCounterSetView view = {0};
    for (TkWireOffset offset = segment->counter_sets;
         follow(channel, seen, offset, &view.counter_set, sizeof view.counter_set);
         offset = view.counter_set.next) {
        const TkWireDescription *sizes =
            tk_channel_at(channel, view.counter_set.description, sizeof *sizes);
        if (!sizes)
            continue;
        view.sizes = *sizes;
        view.description = tk_channel_at(channel, view.counter_set.description, view.sizes.size);
        const TkWireCounterSet *whole =
            tk_channel_at(channel, offset, tk_wire_counter_set_size(&view.sizes));
        if (!view.description || !whole)
            continue;
        view.counts = (const guint64 *)(whole + 1);
        g_array_append_val(views, view);
    }
}

guint64 tk_channel_activity(TkChannel *channel) {
    g_autoptr(GArray) segments = tk_channel_segments(channel);
    g_autoptr(GArray) views = g_array_new(FALSE, FALSE, sizeof(TkCounterSetView));
    for (guint index = 0; index < segments->len; index++)
        tk_channel_counter_sets(channel, &g_array_index(segments, TkWireSegment, index), views);
    guint64 sum = 0;
    for (guint index = 0; index < views->len; index++) {
        const TkCounterSetView *view = &g_array_index(views, TkCounterSetView, index);
        for (guint counter = 0; counter < view->sizes.counters; counter++)
            sum += view->counts[counter];
    }
    return sum;
}
