/* The agent's end of wire/java_log.h. Safe on any thread. */
#pragma once

#include "classfile/bytes.h"
#include "wire/java_log.h"

/* The file is made with the first record, so a JVM that runs no test leaves little or nothing. */
void tk_log_start(const char *folder);
void tk_log_write(TkJavaRecord kind, const void *bytes, size_t size);
void tk_log_gap(const char *what, const char *class_name, TkCursor method_name);
void tk_log_test_class(const char *class_name);
