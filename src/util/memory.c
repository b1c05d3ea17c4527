#include "util/memory.h"

#include "util/error.h"

#include <malloc.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    /* The length of a mapping stands in the page before its contents. */
    HEADER_SIZE = 4096,
    KIBIBYTE = 1024,
    LARGEST_TILE = 32 << 20,
};

void tk_memory_keep_freed(void) {
    mallopt(M_MMAP_THRESHOLD, LARGEST_TILE);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_TILE);
}

gpointer tk_large_new(gsize count, gsize size) {
    gsize length = HEADER_SIZE + count * size;
    char *start = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        g_error("failed to allocate %" G_GSIZE_FORMAT " bytes", length);
    madvise(start, length, MADV_HUGEPAGE);
    memcpy(start, &length, sizeof length);
    return start + HEADER_SIZE;
}

void tk_large_free(gpointer memory) {
    gsize length = 0;
    if (!memory)
        return;
    char *start = (char *)memory - HEADER_SIZE;
    memcpy(&length, start, sizeof length);
    munmap(start, length);
}

guint32 *tk_borrow_zeros(gsize count) {
    static GPrivate own = G_PRIVATE_INIT((GDestroyNotify)g_array_unref);
    if (!g_private_get(&own))
        g_private_set(&own, g_array_new(FALSE, TRUE, sizeof(guint32)));
    GArray *zeros = g_private_get(&own);
    if (zeros->len <= count)
        g_array_set_size(zeros, count + 1);
    return &g_array_index(zeros, guint32, 0);
}

/* The number after `label` in one of the kernel's files; NAN if there is none. */
static double read_number(const char *folder, const char *name, const char *label) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    const char *start = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    if (!start)
        return NAN;
    char *end = NULL;
    double number = g_ascii_strtod(start + strlen(label), &end);
    return end > start + strlen(label) ? number : NAN;
}

/* Any group above this process's may have the limit. Cached files make room when they must. */
static double room_in_groups(void) {
    static const char root[] = "/sys/fs/cgroup";
    g_autofree char *text = NULL;
    char *line =
        g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL) ? strstr(text, "0::/") : NULL;
    g_autofree char *folder = g_strconcat(root, line ? strchr(line, '/') : "/", NULL);
    folder[strcspn(folder, "\n")] = '\0';
    double room = NAN;
    for (; strlen(folder) >= strlen(root); *strrchr(folder, '/') = '\0')
        room = fmin(room, read_number(folder, "memory.max", "") -
                              read_number(folder, "memory.stat", "anon "));
    return room;
}

static double room_under_limit(int resource, const char *usage_label) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return NAN;
    return (double)limit.rlim_cur - KIBIBYTE * read_number("/proc/self", "status", usage_label);
}

gboolean tk_memory_check(double bytes, const char *what, const char *remedy, GError **error) {
    double room = fmin(
        fmin(KIBIBYTE * read_number("/proc", "meminfo", "MemAvailable:"), room_in_groups()),
        fmin(room_under_limit(RLIMIT_AS, "VmSize:"), room_under_limit(RLIMIT_DATA, "VmData:")));
    if (isnan(room) || bytes <= room)
        return TRUE;
    const double gigabyte = 1e9;
    return tk_fail(error, "%s needs %.2f GB of memory, and %.2f GB is free: %s", what,
                   bytes / gigabyte, fmax(room, 0) / gigabyte, remedy);
}
