#include "backends/jvm/agent/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_ANCESTORS = 16,
    HEARTBEAT_MICROSECONDS = 20000,
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static char path[PATH_MAX];
static bool is_started;
static int file = -1;
/* Then nothing more is written, as it could not be told from the torn record. */
static bool has_failed;

/* 0 if it is not known. */
static int parent_of(int process) {
    char text[LINE_MAX];
    snprintf(text, sizeof text, "/proc/%d/stat", process);
    FILE *status = fopen(text, "re");
    if (!status)
        return 0;
    const char *end_of_name = fgets(text, sizeof text, status) ? strrchr(text, ')') : NULL;
    fclose(status);
    return end_of_name ? (int)strtol(end_of_name + strlen(") S"), NULL, 10) : 0;
}

void tk_log_start(const char *folder) {
    is_started = true;
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(path, sizeof path, "%s/" TK_JAVA_LOG_PREFIX "%012lld%09ld", folder,
             (long long)now.tv_sec, now.tv_nsec);
    for (int process = getpid(), count = 0; process > 1 && count < MOST_ANCESTORS; count++) {
        snprintf(path + strlen(path), sizeof path - strlen(path), "-%d", process);
        process = parent_of(process);
    }
}

void tk_log_start_on(int descriptor) {
    is_started = true;
    file = descriptor;
}

/* A JVM that is killed cannot say when. */
static void *keep_fresh(void *unused) {
    while (futimens(file, NULL) == 0)
        usleep(HEARTBEAT_MICROSECONDS);
    return unused;
}

static void open_log(void) {
    file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (file >= 0 && pthread_create(&thread, NULL, keep_fresh, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void write_all(const uint8_t *bytes, size_t size) {
    while (size > 0 && !has_failed) {
        ssize_t written = TEMP_FAILURE_RETRY(write(file, bytes, size));
        has_failed = written <= 0;
        bytes += has_failed ? 0 : written;
        size -= has_failed ? 0 : written;
    }
}

void tk_log_write(TkJavaRecord kind, const void *bytes, size_t size) {
    if (!is_started)
        return;
    TkBuffer record = {0};
    tk_buffer_record(&record, kind, bytes, size);
    pthread_mutex_lock(&mutex);
    if (file < 0 && !has_failed)
        open_log();
    has_failed |= record.has_failed;
    write_all(record.bytes, record.size);
    pthread_mutex_unlock(&mutex);
    tk_buffer_clear(&record);
}

void tk_log_append_name(TkBuffer *record, const char *text, TkCursor member) {
    size_t length_position = record->size;
    tk_buffer_number(record, 0, 4);
    tk_buffer_append(record, text, strlen(text));
    tk_buffer_append(record, ".", tk_cursor_left(&member) > 0);
    tk_buffer_append_rest(record, member);
    tk_buffer_close_length(record, length_position);
}

void tk_log_method_notice(const char *what, const char *class_name, TkCursor method_name) {
    TkBuffer record = {0};
    tk_log_append_name(&record, what, (TkCursor){0});
    tk_log_append_name(&record, class_name, method_name);
    tk_log_write(TK_JAVA_NOTICE, record.bytes, record.size);
    tk_buffer_clear(&record);
}

void tk_log_notice(const char *what, const char *subject) {
    tk_log_method_notice(what, subject, (TkCursor){0});
}
