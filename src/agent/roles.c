#include "agent/roles.h"

#include "wire/java_log.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const generated_names[] = {"*$$*",
                                              "*$MockitoMock$*",
                                              "*$HibernateProxy*",
                                              "*$ByteBuddy$*",
                                              "*$Proxy[0-9]*",
                                              "*$auxiliary$*",
                                              NULL};
static const char *const framework_names[] = {"org.junit.*",   "junit.*",         "org.testng.*",
                                              "org.mockito.*", "net.bytebuddy.*", "org.jacoco.*",
                                              "java.*",        "jdk.internal.*",  NULL};
static const char *const test_names[] = {"*Test",    "*Tests",      "*TestCase", "*Test$*",
                                         "*Tests$*", "*TestCase$*", NULL};
static const char *const test_places[] = {"*/test-classes/",
                                          "*/classes/*/test/",
                                          "*/classes/*/*Test/",
                                          "*/out/test/*",
                                          "*-tests.jar",
                                          "*-test-fixtures.jar",
                                          NULL};
static const char *const own_places[] = {"*/", "*/target/*.jar", "*/build/libs/*.jar", NULL};
static const char *const cached_places[] = {
    "*/.m2/*",        "*/.gradle/*",         "*/target/dependency/*",
    "*/target/lib/*", "*/target/surefire/*", NULL};
static const char *const framework_prefixes[] = {
    "org/junit/",  "junit/framework/", "org/testng/", "org/mockito/",
    "Lorg/junit/", "Lorg/testng/",     NULL};

/* The lines of the scope file, each ending in NUL. */
static TkBuffer globs;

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
    return !globs.has_failed;
}

static bool matches_any(const char *const *patterns, const char *text) {
    while (*patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

/* A glob also matches all that lies in the package or the class that it names. */
static bool names_class(const char *glob, const char *name) {
    size_t length = strlen(glob);
    return fnmatch(glob, name, 0) == 0 ||
           (strncmp(glob, name, length) == 0 && (name[length] == '.' || name[length] == '$'));
}

/* With no name, whether there is any glob of that sign. */
static bool has_glob(char sign, const char *name) {
    const char *end = (const char *)globs.bytes + globs.size;
    for (const char *line = (const char *)globs.bytes; line < end; line += strlen(line) + 1) {
        if (line[0] == sign && (!name || names_class(line + 1, name)))
            return true;
    }
    return false;
}

TkClassRole tk_roles_by_place(const char *name, const char *location) {
    if (matches_any(generated_names, name) || matches_any(framework_names, name))
        return TK_CLASS_OTHER;
    if (matches_any(test_places, location))
        return TK_CLASS_TEST;
    bool is_own = matches_any(own_places, location) && !matches_any(cached_places, location);
    bool is_included = has_glob('+', NULL) ? has_glob('+', name) : is_own;
    if ((is_own || is_included) && matches_any(test_names, name))
        return TK_CLASS_TEST;
    return is_included && !has_glob('-', name) ? TK_CLASS_APPLICATION : TK_CLASS_OTHER;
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
