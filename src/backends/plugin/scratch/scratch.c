#include "backends/plugin/scratch/scratch.h"

#include "exec/sandbox/protocol.h"

#include <dirent.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_RESTORED = 1 << 24
};

typedef struct {
    char *content; /* NULL if it cannot be put back */
    struct stat status;
} Original;

/* Of an upper layer. */
typedef struct {
    char *path;  /* as the tests see it */
    char *lower; /* the path of what lies beneath it */
    struct stat status;
    Original original;
} Entry;

typedef struct {
    Entry *entries; /* by path */
    size_t count;
    bool has_failed;
} Listing;

static Listing kept;
/* Without a sandbox there are no layers. */
static char layers[PATH_MAX];
static char exempt[PATH_MAX];

static void clear_listing(Listing *listing) {
    for (size_t index = 0; index < listing->count; index++) {
        free(listing->entries[index].path);
        free(listing->entries[index].lower);
        free(listing->entries[index].original.content);
    }
    free(listing->entries);
    *listing = (Listing){0};
}

static void add_entry(Listing *listing, const char *folder, const char *number, const char *rest,
                      const struct stat *status) {
    Entry *more = reallocarray(listing->entries, listing->count + 1, sizeof *more);
    listing->entries = more ? more : listing->entries;
    Entry entry = {.status = *status};
    if (more && asprintf(&entry.path, "%s%s", folder, rest) >= 0 &&
        asprintf(&entry.lower, "%s/lower%s%s", layers, number, rest) >= 0)
        more[listing->count++] = entry;
    else
        listing->has_failed = true;
}

static void list_layer(Listing *listing, int parent, const char *link) {
    const char *number = link + strlen("folder");
    char folder[PATH_MAX] = "";
    char upper[2 * PATH_MAX];
    snprintf(upper, sizeof upper, "%s/upper%s", layers, number);
    FTS *tree = readlinkat(parent, link, folder, sizeof folder - 1) > 0
                    ? fts_open((char *[]){upper, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL)
                    : NULL;
    listing->has_failed |= !tree;
    for (FTSENT *found = NULL; tree && !listing->has_failed && (found = fts_read(tree));) {
        if (found->fts_level == 0 || found->fts_info == FTS_DP)
            continue;
        add_entry(listing, folder, number, found->fts_path + strlen(upper), found->fts_statp);
        listing->has_failed |= found->fts_errno != 0;
        if (!listing->has_failed && strcmp(listing->entries[listing->count - 1].path, exempt) == 0)
            fts_set(tree, found, FTS_SKIP);
    }
    if (tree)
        fts_close(tree);
}

static int compare_entries(const void *first, const void *second) {
    return strcmp(((const Entry *)first)->path, ((const Entry *)second)->path);
}

static Listing list_layers(void) {
    Listing listing = {0};
    DIR *folder = opendir(layers);
    for (const struct dirent *found = NULL; folder && (found = readdir(folder));) {
        if (strncmp(found->d_name, "folder", strlen("folder")) == 0)
            list_layer(&listing, dirfd(folder), found->d_name);
    }
    if (folder)
        closedir(folder);
    if (listing.count > 0)
        qsort(listing.entries, listing.count, sizeof *listing.entries, compare_entries);
    return listing;
}

static const Entry *find(const Listing *listing, const Entry *like) {
    return listing->count > 0
               ? bsearch(like, listing->entries, listing->count, sizeof *like, compare_entries)
               : NULL;
}

static bool is_unchanged(const Entry *entry, const Entry *known) {
    const struct stat *now = &entry->status;
    return known && now->st_ino == known->status.st_ino && now->st_mode == known->status.st_mode &&
           (S_ISDIR(now->st_mode) ||
            (now->st_size == known->status.st_size &&
             memcmp(&now->st_ctim, &known->status.st_ctim, sizeof now->st_ctim) == 0));
}

static Original read_original(const char *path) {
    Original original = {0};
    if (lstat(path, &original.status) != 0 || !S_ISREG(original.status.st_mode) ||
        original.status.st_size > LARGEST_RESTORED)
        return original;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    char *content = malloc(original.status.st_size + 1);
    if (content && read(file, content, original.status.st_size) == original.status.st_size)
        original.content = content;
    else
        free(content);
    close(file);
    return original;
}

static bool restore(const char *path, const Original *original) {
    const struct stat *status = &original->status;
    int file = original->content
                   ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
                          S_IRUSR | S_IWUSR)
                   : -1;
    bool is_restored = file >= 0 &&
                       write(file, original->content, status->st_size) == status->st_size &&
                       fchmod(file, status->st_mode & ALLPERMS) == 0 &&
                       futimens(file, (struct timespec[]){status->st_atim, status->st_mtim}) == 0;
    close(file);
    return is_restored;
}

/* A folder comes into the upper layer when something within it does. */
static bool is_copy(const Entry *entry, const struct stat *lower) {
    DIR *beneath = lower->st_mode == entry->status.st_mode ? opendir(entry->lower) : NULL;
    int folder = open(entry->path, O_PATH | O_CLOEXEC);
    bool has_all = beneath != NULL;
    for (const struct dirent *found = NULL; has_all && (found = readdir(beneath));)
        has_all = faccessat(folder, found->d_name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
    close(folder);
    if (beneath)
        closedir(beneath);
    return has_all;
}

static bool undo_new(const Entry *entry) {
    struct stat lower;
    if (lstat(entry->lower, &lower) != 0)
        return remove(entry->path) == 0;
    if (S_ISDIR(entry->status.st_mode))
        return is_copy(entry, &lower);
    Original original = read_original(entry->lower);
    bool is_restored = restore(entry->path, &original);
    free(original.content);
    return is_restored;
}

void tk_scratch_start(const char *orders, const char *exempt_folder) {
    const char *slash = strrchr(orders, '/');
    snprintf(layers, sizeof layers, "%.*s/%d", slash ? (int)(slash - orders) : 0, orders,
             TK_SANDBOX_LAYERS);
    snprintf(exempt, sizeof exempt, "%s", exempt_folder);
    tk_scratch_keep();
}

void tk_scratch_keep(void) {
    clear_listing(&kept);
    kept = list_layers();
    for (size_t index = 0; index < kept.count; index++)
        kept.entries[index].original = read_original(kept.entries[index].path);
}

static bool differs(const Listing *now) {
    bool is_same = !now->has_failed && now->count == kept.count;
    for (size_t index = 0; is_same && index < now->count; index++)
        is_same = is_unchanged(&now->entries[index], find(&kept, &now->entries[index]));
    return !is_same;
}

bool tk_scratch_has_changed(void) {
    Listing now = list_layers();
    bool has_changed = differs(&now);
    clear_listing(&now);
    return has_changed;
}

/* What lies in a folder comes after it, and is undone before it. */
static bool undo_listed(const Listing *now) {
    bool is_undone = !now->has_failed;
    for (size_t index = now->count; is_undone && index-- > 0;) {
        const Entry *entry = &now->entries[index];
        const Entry *known = find(&kept, entry);
        if (!is_unchanged(entry, known) && strcmp(entry->path, exempt) != 0)
            is_undone = known ? restore(known->path, &known->original) : undo_new(entry);
    }
    for (size_t index = 0; is_undone && index < kept.count; index++) {
        const Entry *known = &kept.entries[index];
        is_undone = find(now, known) || restore(known->path, &known->original);
    }
    return is_undone;
}

bool tk_scratch_undo(void) {
    Listing now = list_layers();
    bool has_changed = differs(&now);
    bool is_undone = !has_changed || undo_listed(&now);
    clear_listing(&now);
    if (has_changed && is_undone && tk_scratch_has_changed())
        tk_scratch_keep();
    return is_undone;
}
