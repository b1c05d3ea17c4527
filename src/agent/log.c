#include "agent/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static char path[PATH_MAX];
static int file = -1;
/* Then nothing more is written, as it could not be told from the torn record. */
static bool has_failed;

void tk_log_start(const char *folder) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(path, sizeof path, "%s/" TK_JAVA_LOG_PREFIX "%012lld%09ld-%d", folder,
             (long long)now.tv_sec, now.tv_nsec, getpid());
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
    TkBuffer record = {0};
    tk_buffer_number(&record, kind, 1);
    tk_buffer_number(&record, size, 4);
    tk_buffer_append(&record, bytes, size);
    pthread_mutex_lock(&mutex);
    if (file < 0 && !has_failed)
        file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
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
