/* The agent's end of backends/jvm/wire/java_log.h. Safe on any thread. */
#pragma once

#include "backends/jvm/classfile/bytes.h"
#include "backends/jvm/wire/java_log.h"

void tk_log_start(const char *folder);
/* In place of a file in a folder. */
void tk_log_start_on(int descriptor);
/* A log that was never started takes nothing. */
void tk_log_write(TkJavaRecord kind, const void *bytes, size_t size);
void tk_log_notice(const char *what, const char *subject);
void tk_log_method_notice(const char *what, const char *class_name, TkCursor method_name);
/* A string of a record: `text`, and if there is a member, a dot and that. */
void tk_log_append_name(TkBuffer *record, const char *text, TkCursor member);
