#include "advise/test_code.h"

#include "source/pieces.h"
#include "util/paths.h"
#include "util/patterns.h"
#include "util/strings.h"

typedef struct {
    char *name;
    char *folder;
    char *stem;
    const TkLanguage *language;
    guint64 hash;      /* of its stored text */
    GPtrArray *texts;  /* the pieces of each: the stored one first */
    GPtrArray *nodes;  /* of the stored text, and what the others add */
    GHashTable *words; /* of all of them */
    GArray *tests;     /* of guint: those that are written in it, or named after it */
} File;

typedef struct {
    File *file;
    const TkPiece *piece;
    gboolean is_stored;
} Node;

struct TkTestCodeMap {
    const TkSuite *suite;
    GPtrArray *files;
    GHashTable *mentions; /* for each word, the nodes that hold it */
    GHashTable *by_piece;
    GArray *changes;
};

/* The nodes that one change has reached. */
typedef struct {
    const TkTestCodeMap *map;
    TkTouch *touches;
    GHashTable *seen;
    GQueue waiting;
    TkReach reach;
} Walk;

static void free_file(gpointer data) {
    File *file = data;
    g_free(file->name);
    g_free(file->folder);
    g_free(file->stem);
    g_ptr_array_unref(file->texts);
    g_ptr_array_unref(file->nodes);
    g_hash_table_unref(file->words);
    g_array_unref(file->tests);
    g_free(file);
}

static void clear_change(gpointer change) {
    g_ptr_array_unref(((TkPieceChange *)change)->versions);
}

char *tk_file_stem(const char *file) {
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *base = g_path_get_basename(file);
    /* Such a file stands for its folder. */
    return g_str_has_prefix(base, "__") ? g_path_get_basename(folder)
                                        : g_strndup(base, strcspn(base, "."));
}

/* Among the words before any bracket, where the arguments of a case start. `text` may be NULL. */
static gboolean has_word(const char *text, const char *word) {
    const char *end = text ? text + strcspn(text, "[") : NULL;
    for (const char *found = text; found && *word && (found = strstr(found, word)) && found < end;
         found++) {
        char before = found > text ? found[-1] : ' ';
        char after = found[strlen(word)];
        if (!g_ascii_isalnum(before) && before != '_' && !g_ascii_isalnum(after) && after != '_')
            return TRUE;
    }
    return FALSE;
}

static gboolean has_any_word(const char *text, GStrv words) {
    while (*words && !has_word(text, *words))
        words++;
    return *words != NULL;
}

/* A diff may name files from a folder further up. */
static gboolean is_same_folder(const char *own, const char *other) {
    return g_str_equal(own, other) || tk_path_ends_with(own, other);
}

static gboolean is_test_of(const File *file, const TkTest *test) {
    const char *home = test->definition.file;
    if (!home || tk_language_of(home) != file->language)
        return FALSE;
    if (!file->language->tests->shares_folder)
        return g_str_equal(home, file->name) || has_word(test->name, file->stem);
    g_autofree char *folder = g_path_get_dirname(home);
    return is_same_folder(file->folder, folder) || g_str_equal(folder, ".");
}

static File *add_file(TkTestCodeMap *map, const char *name) {
    File *file = g_new(File, 1);
    *file = (File){g_strdup(name),
                   g_path_get_dirname(name),
                   tk_file_stem(name),
                   tk_language_of(name),
                   .texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                   g_ptr_array_new_with_free_func(g_free),
                   g_hash_table_new(g_str_hash, g_str_equal),
                   g_array_new(FALSE, FALSE, sizeof(guint))};
    for (guint test = 0; test < tk_suite_size(map->suite); test++) {
        if (is_test_of(file, tk_suite_test(map->suite, test)))
            g_array_append_val(file->tests, test);
    }
    g_ptr_array_add(map->files, file);
    return file;
}

static Node *add_node(TkTestCodeMap *map, File *file, const TkPiece *piece, gboolean is_stored) {
    Node *node = g_memdup2(&(Node){file, piece, is_stored}, sizeof(Node));
    g_ptr_array_add(file->nodes, node);
    g_hash_table_insert(map->by_piece, (gpointer)piece, node);
    GHashTableIter iterator;
    char *word = NULL;
    g_hash_table_iter_init(&iterator, piece->words);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&word, NULL)) {
        if (!g_hash_table_contains(map->mentions, word))
            g_hash_table_insert(map->mentions, word, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(map->mentions, word), node);
        g_hash_table_add(file->words, word);
    }
    return node;
}

static const GPtrArray *add_text(File *file, const char *text) {
    GPtrArray *pieces = tk_pieces_find(text, file->language);
    g_ptr_array_add(file->texts, pieces);
    return pieces;
}

TkTestCodeMap *tk_test_code_map_new(const TkSuite *suite) {
    TkTestCodeMap *map = g_new(TkTestCodeMap, 1);
    *map = (TkTestCodeMap){
        suite, g_ptr_array_new_with_free_func(free_file),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        g_hash_table_new(NULL, NULL), g_array_new(FALSE, FALSE, sizeof(TkPieceChange))};
    g_array_set_clear_func(map->changes, clear_change);
    g_autoptr(GList) sources = g_hash_table_get_values(tk_sites_sources(suite->sites));
    for (const GList *link = sources; link; link = link->next) {
        const TkSource *source = link->data;
        if (!tk_source_is_test_code(source))
            continue;
        File *file = add_file(map, source->file);
        file->hash = source->hash;
        const GPtrArray *pieces = add_text(file, source->text->str);
        for (guint index = 0; index < pieces->len; index++)
            add_node(map, file, pieces->pdata[index], TRUE);
    }
    return map;
}

void tk_test_code_map_free(TkTestCodeMap *map) {
    g_array_unref(map->changes);
    g_hash_table_unref(map->by_piece);
    g_hash_table_unref(map->mentions);
    g_ptr_array_unref(map->files);
    g_free(map);
}

static gboolean is_named(gconstpointer file, gconstpointer name) {
    return g_str_equal(((const File *)file)->name, name);
}

static gboolean are_versions(const TkPiece *first, const TkPiece *second) {
    if (!first || !second)
        return first == second;
    return g_strcmp0(first->names[0], second->names[0]) == 0 && first->role == second->role &&
           are_versions(first->parent, second->parent);
}

/* `first` is the position of the first change of this text. */
static void add_removal(TkTestCodeMap *map, guint first, Node *node) {
    for (guint index = first; index < map->changes->len; index++) {
        TkPieceChange *change = &g_array_index(map->changes, TkPieceChange, index);
        if (are_versions(((const Node *)change->versions->pdata[0])->piece, node->piece)) {
            g_ptr_array_add(change->versions, node);
            return;
        }
    }
    TkPieceChange change = {node->file->name, .versions = g_ptr_array_new()};
    g_ptr_array_add(change.versions, node);
    g_array_append_val(map->changes, change);
}

static GHashTable *by_hash(const GPtrArray *pieces) {
    GHashTable *table = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint index = 0; index < pieces->len; index++)
        g_hash_table_insert(table, &((TkPiece *)pieces->pdata[index])->hash, pieces->pdata[index]);
    return table;
}

void tk_test_code_map_revise(TkTestCodeMap *map, const char *name, const char *text) {
    guint position = 0;
    File *file = g_ptr_array_find_with_equal_func(map->files, name, is_named, &position)
                     ? map->files->pdata[position]
                     : add_file(map, name);
    const GPtrArray *before = file->texts->len > 0 ? file->texts->pdata[0] : add_text(file, "");
    const GPtrArray *after = add_text(file, text);
    g_autoptr(GHashTable) old = by_hash(before);
    g_autoptr(GHashTable) new = by_hash(after);
    guint first = map->changes->len;
    for (guint index = 0; index < after->len; index++) {
        const TkPiece *piece = after->pdata[index];
        const TkPiece *same = g_hash_table_lookup(old, &piece->hash);
        if (same) {
            g_hash_table_insert(map->by_piece, (gpointer)piece,
                                g_hash_table_lookup(map->by_piece, same));
            continue;
        }
        TkPieceChange change = {file->name, piece->lines, piece->holds_test, g_ptr_array_new()};
        g_ptr_array_add(change.versions, add_node(map, file, piece, FALSE));
        g_array_append_val(map->changes, change);
    }
    for (guint index = 0; index < before->len; index++) {
        if (!g_hash_table_contains(new, &((const TkPiece *)before->pdata[index])->hash))
            add_removal(map, first, g_hash_table_lookup(map->by_piece, before->pdata[index]));
    }
}

const GArray *tk_test_code_map_changes(const TkTestCodeMap *map) {
    return map->changes;
}

static void reach(Walk *walk, const Node *node) {
    if (g_hash_table_add(walk->seen, (gpointer)node))
        g_queue_push_tail(&walk->waiting, (gpointer)node);
}

static void touch(const Walk *walk, guint test, TkTouch touch) {
    walk->touches[test] = MAX(walk->touches[test], touch);
}

/* One that is new has no recorded test yet. */
static gboolean is_helper(const File *file) {
    return file->tests->len == 0 &&
           !tk_matches(file->language->tests->test_files, file->name, G_REGEX_RAW);
}

static gboolean names_file(const File *user, const File *file) {
    if (user == file || user->language != file->language)
        return user == file;
    return file->language->tests->shares_folder ? is_same_folder(file->folder, user->folder)
                                                : g_hash_table_contains(user->words, file->stem);
}

static gboolean is_test_at(const Node *node, const TkTest *test) {
    const TkPiece *piece = node->piece;
    const TkDefinition *own = &test->definition;
    gboolean has_lines = node->is_stored && own->source_hash == node->file->hash &&
                         g_str_equal(own->file, node->file->name);
    if (has_lines && piece->lines.first <= own->last_line && own->last_line <= piece->lines.last)
        return TRUE;
    return !(has_lines && piece->role == TK_PIECE_TEST) && has_any_word(test->name, piece->names) &&
           (!piece->parent || has_any_word(test->name, piece->parent->names));
}

/* Returns whether there are any. */
static gboolean touch_own_tests(const Walk *walk, const Node *node, gboolean helps_all) {
    const TkSuite *suite = walk->map->suite;
    const GArray *tests = node->file->tests;
    gboolean has_any = FALSE;
    for (guint index = 0; index < (helps_all ? tk_suite_size(suite) : tests->len); index++) {
        guint number = helps_all ? index : g_array_index(tests, guint, index);
        const TkTest *test = tk_suite_test(suite, number);
        if (has_any_word(test->definition.fixtures, node->piece->names) ||
            (!helps_all && node->piece->role != TK_PIECE_IMPORTS && is_test_at(node, test))) {
            touch(walk, number, TK_TOUCH_DIRECT);
            has_any = TRUE;
        }
    }
    return has_any;
}

/* Returns whether anything but an import names it. */
static gboolean reach_users(Walk *walk, const Node *node, const char *word, gboolean helps_all) {
    const GPtrArray *users = g_hash_table_lookup(walk->map->mentions, word);
    gboolean has_any = FALSE;
    for (guint index = 0; users && index < users->len; index++) {
        const Node *user = users->pdata[index];
        gboolean is_import = user->piece->role == TK_PIECE_IMPORTS;
        if (user == node || user->piece->role == TK_PIECE_IDLE ||
            (is_import && node->piece->role == TK_PIECE_IMPORTS && user->file == node->file) ||
            !(helps_all ? user->file->language == node->file->language
                        : names_file(user->file, node->file)))
            continue;
        reach(walk, user);
        has_any |= !is_import;
    }
    return has_any;
}

/* All of the files that name this one, or only what is reflective in them. */
static void reach_files(Walk *walk, const File *file, gboolean is_for_reflection) {
    for (guint position = 0; position < walk->map->files->len; position++) {
        const File *user = walk->map->files->pdata[position];
        if (!names_file(user, file))
            continue;
        for (guint index = 0; !is_for_reflection && index < user->tests->len; index++)
            touch(walk, g_array_index(user->tests, guint, index), TK_TOUCH_POSSIBLE);
        for (guint index = 0; index < user->nodes->len; index++) {
            const TkPiece *piece = ((const Node *)user->nodes->pdata[index])->piece;
            if (is_for_reflection ? piece->is_reflective
                                  : user != file && piece->role == TK_PIECE_NAMED)
                reach(walk, user->nodes->pdata[index]);
        }
    }
}

static void share(Walk *walk, const Node *node) {
    if (node->piece->parent) {
        reach(walk, g_hash_table_lookup(walk->map->by_piece, node->piece->parent));
        return;
    }
    walk->reach = MAX(walk->reach, is_helper(node->file) ? TK_REACH_ALL : TK_REACH_FILE);
    if (walk->reach < TK_REACH_ALL && g_hash_table_add(walk->seen, node->file))
        reach_files(walk, node->file, FALSE);
}

/* Else the code under test has loaded it, and may look for anything in it. */
static gboolean is_imported(const TkTestCodeMap *map, const File *file) {
    const GPtrArray *users = g_hash_table_lookup(map->mentions, file->stem);
    for (guint index = 0; users && index < users->len; index++) {
        if (((const Node *)users->pdata[index])->piece->role == TK_PIECE_IMPORTS)
            return TRUE;
    }
    return tk_matches(file->language->tests->found_files, file->name, G_REGEX_RAW);
}

static void visit(Walk *walk, const Node *node) {
    const TkPiece *piece = node->piece;
    if (piece->role == TK_PIECE_IDLE)
        return;
    gboolean is_of_helper = is_helper(node->file);
    if (piece->role == TK_PIECE_GLOBAL || (is_of_helper && !is_imported(walk->map, node->file)))
        walk->reach = TK_REACH_ALL;
    gboolean helps_all = is_of_helper && piece->role != TK_PIECE_IMPORTS;
    gboolean is_used = touch_own_tests(walk, node, helps_all) || piece->holds_test;
    for (GStrv name = piece->names; *name; name++)
        is_used |= reach_users(walk, node, *name, helps_all);
    if (piece->role == TK_PIECE_NAMED && !piece->holds_test)
        reach_files(walk, node->file, TRUE);
    if (piece->role == TK_PIECE_SHARED || !is_used)
        share(walk, node);
}

static TkReach finish(Walk *walk) {
    while (!g_queue_is_empty(&walk->waiting) && walk->reach < TK_REACH_ALL)
        visit(walk, g_queue_pop_head(&walk->waiting));
    g_queue_clear(&walk->waiting);
    g_hash_table_unref(walk->seen);
    return walk->reach;
}

TkReach tk_test_code_map_follow(TkTestCodeMap *map, const TkPieceChange *change, TkTouch *touches) {
    Walk walk = {map, touches, g_hash_table_new(NULL, NULL), G_QUEUE_INIT, TK_REACH_FUNCTION};
    /* The new version comes first. An old one of a test says better by its lines which test it is.
     */
    const Node *first = change->versions->pdata[0];
    guint start =
        change->versions->len > 1 && !first->is_stored && first->piece->role == TK_PIECE_TEST;
    for (guint index = start; index < change->versions->len; index++)
        reach(&walk, change->versions->pdata[index]);
    /* One that is not known by its source, such as a whole command, may run any test code. */
    for (guint test = 0; test < tk_suite_size(map->suite); test++) {
        const TkDefinition *definition = &tk_suite_test(map->suite, test)->definition;
        if (!definition->source_hash || !tk_is_followed_by_source(definition->file))
            touch(&walk, test, TK_TOUCH_POSSIBLE);
    }
    return finish(&walk);
}

TkReach tk_test_code_map_follow_reflection(TkTestCodeMap *map, const char *name, TkTouch *touches) {
    Walk walk = {map, touches, g_hash_table_new(NULL, NULL), G_QUEUE_INIT, TK_REACH_LINES};
    g_autofree char *stem = tk_file_stem(name);
    for (guint position = 0; position < map->files->len; position++) {
        const File *file = map->files->pdata[position];
        for (guint index = 0; file->language == tk_language_of(name) && index < file->nodes->len;
             index++) {
            const TkPiece *piece = ((const Node *)file->nodes->pdata[index])->piece;
            if (piece->is_scanning ||
                (piece->is_reflective && g_hash_table_contains(file->words, stem)))
                reach(&walk, file->nodes->pdata[index]);
        }
    }
    return finish(&walk);
}
