#include "backends/jvm/agent/roles.h"

#include "backends/jvm/wire/java_log.h"

#include <fnmatch.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const generated_names[] = {"*$$Enhancer*",
                                              "*$$FastClass*",
                                              "*$$SpringCGLIB$$*",
                                              "*$$KeyFactory*",
                                              "*_$$_*",
                                              "*$MockitoMock$*",
                                              "*$$$EasyMock*",
                                              "*$HibernateProxy*",
                                              "*$HibernateInstantiator*",
                                              "*$ByteBuddy$*",
                                              "*$Proxy[0-9]*",
                                              "*$auxiliary$*",
                                              "*_Accessor_*",
                                              "*_Instantiator_*",
                                              NULL};
static const char *const framework_names[] = {"org.junit.*",   "junit.*",         "org.testng.*",
                                              "org.mockito.*", "net.bytebuddy.*", "org.jacoco.*",
                                              "java.*",        "jdk.internal.*",  NULL};
static const char *const test_names[] = {"*Test",    "*Tests",      "*TestCase", "*Test$*",
                                         "*Tests$*", "*TestCase$*", NULL};
static const char *const test_places[] = {"*/test-classes/",
                                          "*/classes/*/test/",
                                          "*/classes/*/*Test/",
                                          "*/classes/*/testFixtures/",
                                          "*-tests.jar",
                                          "*-test-fixtures.jar",
                                          NULL};
static const char *const main_places[] = {"*/target/classes/", "*/classes/*/main/",
                                          "*/target/*.jar", "*/build/libs/*.jar", NULL};
static const char *const library_places[] = {
    "*.jar!/",        "*/BOOT-INF/lib/*",    "*/.m2/*", "*/.gradle/*", "*/target/dependency/*",
    "*/target/lib/*", "*/target/surefire/*", NULL};
static const char *const framework_prefixes[] = {
    "org/junit/",  "junit/framework/", "org/testng/", "org/mockito/",
    "Lorg/junit/", "Lorg/testng/",     NULL};

/* The lines of the scope file, each ending in NUL. */
static TkBuffer globs;
/* Likewise, with a + before each: the classes that looked like tests. */
static TkBuffer found_tests;
static pthread_mutex_t found_tests_mutex = PTHREAD_MUTEX_INITIALIZER;

static TkAgentMode mode;

static bool is_listed(char sign, const char *name) {
    char line[PATH_MAX];
    int length = snprintf(line, sizeof line, "%c%c%s", '\0', sign, name);
    return length < (int)sizeof line && memmem(globs.bytes, globs.size, line, length + 1);
}

TkAgentMode tk_roles_mode(void) {
    return mode;
}

bool tk_roles_start(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" TK_JAVA_SCOPE_FILE, folder);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    for (int byte = 0; (byte = fgetc(file)) != EOF;)
        tk_buffer_number(&globs, byte == '\n' ? 0 : byte, 1);
    fclose(file);
    tk_buffer_number(&globs, 0, 1);
    if (globs.has_failed)
        return false;
    if (strcmp((char *)globs.bytes, TK_JAVA_MODE_CALLS) == 0)
        mode = TK_MODE_CALLS;
    else if (strcmp((char *)globs.bytes, TK_JAVA_MODE_WORKER) == 0)
        mode = TK_MODE_WORKER;
    else if (strcmp((char *)globs.bytes, TK_JAVA_MODE_SERVER) == 0)
        mode = TK_MODE_SERVER;
    return true;
}

static bool matches_any(const char *const *patterns, const char *text) {
    while (*patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

/* A glob also matches all that lies in the package or the class that it names. */
static bool names_class(const char *glob, const char *name) {
    char start[PATH_MAX];
    snprintf(start, sizeof start, "%s", name);
    for (size_t length = strlen(start); length > 0; length--) {
        if (!strchr(".$", start[length]))
            continue;
        start[length] = '\0';
        if (fnmatch(glob, start, 0) == 0)
            return true;
    }
    return false;
}

/* With no name, whether there is any glob of that sign. */
static bool has_glob(const TkBuffer *lines, char sign, const char *name) {
    for (size_t start = 0; start < lines->size && !lines->has_failed;) {
        const char *line = (const char *)lines->bytes + start;
        if (line[0] == sign && (!name || names_class(line + 1, name)))
            return true;
        start += strlen(line) + 1;
    }
    return false;
}

TkClassRole tk_roles_by_place(const char *name, const char *location) {
    if (matches_any(generated_names, name) || matches_any(framework_names, name))
        return TK_CLASS_OTHER;
    if (mode == TK_MODE_WORKER && is_listed('T', name))
        return TK_CLASS_TEST;
    if (mode == TK_MODE_WORKER)
        return is_listed('A', name) ? TK_CLASS_APPLICATION : TK_CLASS_OTHER;
    bool is_main = matches_any(main_places, location);
    /* IntelliJ's folder for tests has a name that a whole checkout may lie under. */
    if (matches_any(test_places, location) ||
        (!is_main && fnmatch("*/out/test/*", location, 0) == 0))
        return TK_CLASS_TEST;
    bool is_own =
        (is_main || fnmatch("*/", location, 0) == 0) && !matches_any(library_places, location);
    bool is_included = has_glob(&globs, '+', NULL) ? has_glob(&globs, '+', name) : is_own;
    if (!is_included || has_glob(&globs, '-', name))
        return TK_CLASS_OTHER;
    return is_main ? TK_CLASS_APPLICATION : TK_CLASS_EITHER;
}

bool tk_roles_runs_tests(const char *name) {
    static const char *const names[] = {"org.junit.*", "junit.*", "org.opentest4j.*",
                                        "org.testng.*", NULL};
    return matches_any(names, name);
}

/* The classes within a test class load after it. */
bool tk_roles_looks_like_test(const char *name, const TkClass *class) {
    pthread_mutex_lock(&found_tests_mutex);
    bool is_test = matches_any(test_names, name) || has_glob(&found_tests, '+', name);
    if (!is_test && tk_roles_uses_framework(class)) {
        is_test = true;
        tk_buffer_append(&found_tests, "+", 1);
        tk_buffer_append(&found_tests, name, strlen(name) + 1);
    }
    pthread_mutex_unlock(&found_tests_mutex);
    return is_test;
}

bool tk_roles_uses_framework(const TkClass *class) {
    for (size_t index = 1; index < class->constant_count; index++) {
        TkConstant constant = class->constants[index];
        for (const char *const *prefix = framework_prefixes; *prefix; prefix++) {
            if (constant.tag == TK_CONSTANT_TEXT && tk_text_starts(constant.body, *prefix))
                return true;
        }
    }
    return false;
}
