#include "backends/python/extension/accounts.h"

#include "backends/plugin/wire/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 64,
    LONGEST_NUMBER = 21,
};

typedef struct {
    uint64_t key; /* 0 in a free row */
    uint64_t detail;
    uint64_t count;
} Row;

typedef struct Account {
    uint64_t owner;
    TkSharing sharing;
    unsigned depth; /* how often it is open */
    Row *rows;      /* a hash table */
    size_t capacity;
    size_t size;
    struct Account *next;
    struct Account *next_open;
} Account;

/* What a leader shares with its followers, in a file beside the log. */
typedef struct {
    uint64_t turn; /* rises whenever their work becomes another's */
    uint64_t owner;
    uint64_t is_in_test;
} Clock;

int tk_accounts_imports;
static Account test = {TK_PLUGIN_OWNER_TEST};
static Account outside = {TK_PLUGIN_OWNER_OUTSIDE};
static Account *owners;
static Account *open_owners;
static unsigned open_fixtures;

static char log_path[PATH_MAX]; /* empty once the log cannot be trusted */
static volatile Clock *shared_clock;
static bool is_following;
static uint64_t turn_seen;

/* Tests may close descriptors that they do not know, so none is kept. */
void tk_accounts_write(const char *line, size_t size) {
    int cause = errno;
    int file = *log_path ? open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (file < 0 || write(file, line, size) != (ssize_t)size)
        *log_path = '\0';
    if (file >= 0)
        close(file);
    errno = cause;
}

static char *put_number(char *text, uint64_t number) {
    char digits[LONGEST_NUMBER];
    size_t count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
    } while (number /= 10);
    while (count > 0)
        *text++ = digits[--count];
    *text++ = ' ';
    return text;
}

/* `rows` holds `size` that are in use. */
static void write_rows(uint64_t owner, const Row *rows, size_t size) {
    char *line = size > 0 ? malloc((2 + 3 * size) * LONGEST_NUMBER) : NULL;
    if (size > 0 && !line)
        *log_path = '\0';
    if (!line)
        return;
    char *end = put_number(put_number(line, owner), is_following);
    for (; size > 0; rows++) {
        if (rows->key == 0)
            continue;
        end = put_number(put_number(put_number(end, rows->key), rows->detail), rows->count);
        size--;
    }
    end[-1] = '\n';
    tk_accounts_write(line, (size_t)(end - line));
    free(line);
}

static inline Row *find_row(const Account *account, uint64_t key, uint64_t detail) {
    size_t place = (key + detail * 0xff51afd7ed558ccdU) * 0x9e3779b97f4a7c15U >> 32;
    for (;; place++) {
        Row *row = &account->rows[place & (account->capacity - 1)];
        if ((row->key == key && row->detail == detail) || row->key == 0)
            return row;
    }
}

static bool grow(Account *account) {
    Account old = *account;
    size_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    Row *rows = calloc(capacity, sizeof(Row));
    if (!rows) {
        *log_path = '\0';
        return false;
    }
    account->rows = rows;
    account->capacity = capacity;
    for (const Row *row = old.rows; row < old.rows + old.capacity; row++) {
        if (row->key != 0)
            *find_row(account, row->key, row->detail) = *row;
    }
    free(old.rows);
    return true;
}

static inline void add(Account *account, uint64_t key, uint64_t detail) {
    if (2 * account->size >= account->capacity && !grow(account))
        return;
    Row *row = find_row(account, key, detail);
    if (row->key == 0) {
        *row = (Row){key, detail};
        account->size++;
    }
    uint64_t count = ++row->count;
    if (is_following && (count & (count - 1)) == 0)
        write_rows(account == &test ? shared_clock->owner : account->owner,
                   &(Row){key, detail, count - count / 2}, 1);
}

static void empty(Account *account) {
    free(account->rows);
    account->rows = NULL;
    account->capacity = account->size = 0;
}

static void forget_all(void) {
    empty(&test);
    empty(&outside);
    while (owners) {
        Account *account = owners;
        owners = account->next;
        empty(account);
        free(account);
    }
    open_owners = NULL;
    open_fixtures = 0;
}

/* This follower has outlived a test, and its caches may serve the next unseen. */
static void catch_up(void) {
    turn_seen = shared_clock->turn;
    for (const Account *account = owners; account; account = account->next)
        write_rows(account->owner, &(Row){TK_PLUGIN_KEY_LASTING, 0, 1}, 1);
    forget_all();
}

static inline void record(uint64_t key, uint64_t detail, bool is_count) {
    if (is_following && turn_seen != shared_clock->turn)
        catch_up();
    if (tk_accounts_imports > 0) {
        if (is_count)
            add(&outside, key, detail);
        return;
    }
    for (Account *account = open_owners; account; account = account->next_open) {
        if (is_count || account->sharing == TK_SHARING_RESULT ||
            account->sharing == TK_SHARING_FIXTURE)
            add(account, key, detail);
    }
    if (open_fixtures == 0)
        add(&test, key, detail);
}

void tk_accounts_count(uint64_t key) {
    record(key, 0, true);
}

void tk_accounts_note(uint64_t key, uint64_t detail) {
    record(key, detail, false);
}

static void tell_followers(void) {
    const Account *fixture = open_owners;
    while (fixture && fixture->sharing != TK_SHARING_FIXTURE)
        fixture = fixture->next_open;
    if (!shared_clock || is_following)
        return;
    shared_clock->owner = fixture ? fixture->owner : TK_PLUGIN_OWNER_TEST;
    shared_clock->turn++;
}

static Account *account_of(uint64_t owner, TkSharing sharing) {
    Account *account = owners;
    while (account && account->owner != owner)
        account = account->next;
    if (account || !(account = malloc(sizeof *account)))
        return account;
    *account = (Account){owner, sharing, .next = owners};
    return owners = account;
}

void tk_accounts_begin(uint64_t owner, TkSharing sharing) {
    Account *account = tk_accounts_imports == 0 ? account_of(owner, sharing) : NULL;
    if (!account)
        return;
    if (sharing == TK_SHARING_RESULT || sharing == TK_SHARING_LASTING)
        add(account, sharing == TK_SHARING_RESULT ? TK_PLUGIN_KEY_FILL : TK_PLUGIN_KEY_LASTING, 0);
    if (account->depth++ > 0)
        return;
    account->next_open = open_owners;
    open_owners = account;
    if (sharing == TK_SHARING_FIXTURE) {
        open_fixtures++;
        tell_followers();
    }
}

void tk_accounts_end(uint64_t owner) {
    Account **link = &open_owners;
    while (*link && (*link)->owner != owner)
        link = &(*link)->next_open;
    Account *account = *link;
    if (!account || tk_accounts_imports > 0 || --account->depth > 0)
        return;
    *link = account->next_open;
    if (account->sharing == TK_SHARING_FIXTURE) {
        open_fixtures--;
        tell_followers();
    }
}

/* The parent will tell what had been counted before. */
static void follow_parent(void) {
    if (!shared_clock)
        return;
    forget_all();
    is_following = true;
    turn_seen = shared_clock->turn;
}

static bool open_log(const char *log, int creation) {
    char path[PATH_MAX];
    const char *name = strrchr(log, '/');
    if (!name || snprintf(path, sizeof path, "%.*s/clock-%s", (int)(name - log), log, name + 1) >=
                     (int)sizeof path)
        return false;
    int file = open(path, O_RDWR | O_CLOEXEC | creation, S_IRUSR | S_IWUSR);
    void *page = file >= 0 && ftruncate(file, sizeof(Clock)) == 0
                     ? mmap(NULL, sizeof(Clock), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
    close(file);
    if (page == MAP_FAILED)
        return false;
    if (!shared_clock)
        pthread_atfork(NULL, NULL, follow_parent);
    shared_clock = page;
    snprintf(log_path, sizeof log_path, "%s", log);
    return true;
}

bool tk_accounts_lead(const char *log) {
    int file = open(log, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0 || close(file) != 0 || !open_log(log, O_CREAT))
        return false;
    if (is_following)
        forget_all();
    is_following = false;
    return true;
}

bool tk_accounts_follow(const char *log) {
    if (!open_log(log, 0))
        return false;
    follow_parent();
    return true;
}

bool tk_accounts_is_in_test(void) {
    return shared_clock && shared_clock->is_in_test;
}

void tk_accounts_flush(bool is_in_test) {
    if (!shared_clock || is_following)
        return;
    write_rows(test.owner, test.rows, test.size);
    write_rows(outside.owner, outside.rows, outside.size);
    for (const Account *account = owners; account; account = account->next)
        write_rows(account->owner, account->rows, account->size);
    forget_all();
    shared_clock->is_in_test = is_in_test;
    tell_followers();
}

void tk_accounts_drain(void (*take)(uint64_t key, uint64_t detail, void *data), void *data) {
    for (size_t place = 0; place < test.capacity; place++) {
        if (test.rows[place].key != 0)
            take(test.rows[place].key, test.rows[place].detail, data);
    }
    empty(&test);
}
