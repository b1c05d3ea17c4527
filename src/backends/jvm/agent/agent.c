/* The JVMTI agent: -agentpath:libtestkin-agent.so=FOLDER.
 *
 * It is loaded into every JVM that a command starts, the build tool's too, so it never prints and
 * never fails: where it cannot work, it stays idle. It does not ask to retransform classes, and so
 * sees their original bytes, and its probes outlast Mockito's inline mocks. */
#include "backends/jvm/agent/calls.h"
#include "backends/jvm/agent/hooks.h"
#include "backends/jvm/agent/log.h"
#include "backends/jvm/agent/transform.h"
#include "backends/jvm/wire/java_trace.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <jvmti.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_SIZE = 4096,
};

static bool is_loaded;
static jclass agent_class;
static jmethodID reserve_method;
static jmethodID locate_method;
static jmethodID finish_method;

static bool has_thrown(JNIEnv *java) {
    bool has = (*java)->ExceptionCheck(java);
    (*java)->ExceptionClear(java);
    return has;
}

/* Empty if the class has none. */
static bool find_location(JNIEnv *java, const char *name, jobject domain, char *location,
                          size_t size) {
    jstring path = (*java)->CallStaticObjectMethod(java, agent_class, locate_method, domain,
                                                   (jboolean)tk_roles_runs_tests(name));
    if (has_thrown(java))
        return false;
    const char *text = path ? (*java)->GetStringUTFChars(java, path, NULL) : NULL;
    snprintf(location, size, "%s", text ? text : "");
    if (text)
        (*java)->ReleaseStringUTFChars(java, path, text);
    (*java)->DeleteLocalRef(java, path);
    return !has_thrown(java);
}

static bool reserve_slots(JNIEnv *java) {
    (*java)->CallStaticVoidMethod(java, agent_class, reserve_method,
                                  (jint)tk_transform_slot_count());
    return !has_thrown(java);
}

static void JNICALL on_class(jvmtiEnv *tool, JNIEnv *java, jclass redefined, jobject loader,
                             const char *name, jobject domain, jint size,
                             const unsigned char *bytes, jint *new_size,
                             unsigned char **new_bytes) {
    bool is_wanted = name && !redefined && (loader || strcmp(name, TK_PROCESS_CLASS) == 0);
    char *dotted = is_wanted ? strdup(name) : NULL;
    if (!dotted)
        return;
    for (char *slash = dotted; (slash = strchr(slash, '/'));)
        *slash = '.';
    if (fnmatch("org.jacoco.agent.*.Agent", dotted, 0) == 0)
        tk_log_notice(
            "these tools saw classes with probes in them, so their reports of this run will "
            "not match the class files",
            "JaCoCo");
    char location[PATH_MAX] = "";
    bool is_well = find_location(java, dotted, domain, location, sizeof location);
    TkLoadingClass loading = {dotted, location,
                              loader ? tk_roles_by_place(dotted, location) : TK_CLASS_OTHER,
                              tk_cursor(bytes, size)};
    TkBuffer output = {0};
    if (is_well && (loading.role != TK_CLASS_OTHER || tk_hooks_are_in(name)) &&
        tk_transform(loading, &output)) {
        is_well = reserve_slots(java) &&
                  (*tool)->Allocate(tool, (jlong)output.size, new_bytes) == JVMTI_ERROR_NONE;
        if (is_well) {
            memcpy(*new_bytes, output.bytes, output.size);
            *new_size = (jint)output.size;
        }
    }
    if (!is_well)
        tk_log_notice("not recorded, as the JVM was out of memory or stack as they loaded", dotted);
    tk_buffer_clear(&output);
    free(dotted);
}

static bool define_class(JNIEnv *java, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    TkBuffer bytes = {0};
    char chunk[CHUNK_SIZE];
    for (size_t size = 0; (size = fread(chunk, 1, sizeof chunk, file)) > 0;)
        tk_buffer_append(&bytes, chunk, size);
    fclose(file);
    (*java)->DefineClass(java, NULL, NULL, (jbyte *)bytes.bytes, (jsize)bytes.size);
    tk_buffer_clear(&bytes);
    return !has_thrown(java);
}

/* From beside this library. In java.lang, every loader and every module can see them. */
static bool define_classes(JNIEnv *java) {
    Dl_info self = {0};
    const char *slash = dladdr(&is_loaded, &self) ? strrchr(self.dli_fname, '/') : NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/java/lang", slash ? (int)(slash - self.dli_fname) : 0,
             self.dli_fname);
    DIR *folder = opendir(path);
    bool is_well = folder != NULL;
    size_t length = strlen(path);
    for (const struct dirent *entry = NULL; is_well && (entry = readdir(folder));) {
        snprintf(path + length, sizeof path - length, "/%s", entry->d_name);
        is_well = entry->d_name[0] == '.' || define_class(java, path);
    }
    if (folder)
        closedir(folder);
    return is_well;
}

static jmethodID find_method(JNIEnv *java, const char *name, const char *descriptor) {
    jmethodID method = (*java)->GetStaticMethodID(java, agent_class, name, descriptor);
    return has_thrown(java) ? NULL : method;
}

static bool install_probes(JNIEnv *java) {
    jclass class = define_classes(java) ? (*java)->FindClass(java, TK_AGENT_CLASS) : NULL;
    if (!class)
        return false;
    agent_class = (*java)->NewGlobalRef(java, class);
    reserve_method = find_method(java, "reserve", "(I)V");
    locate_method =
        find_method(java, "locate", "(Ljava/security/ProtectionDomain;Z)Ljava/lang/String;");
    finish_method = find_method(java, "finish", "()V");
    return reserve_method && locate_method && finish_method;
}

static void JNICALL on_start(jvmtiEnv *tool, JNIEnv *java, jthread thread) {
    (void)thread;
    if (!install_probes(java)) {
        has_thrown(java);
        tk_log_notice("a JVM was not recorded, as it could not load", TK_AGENT_CLASS);
        return;
    }
    (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL);
    (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
}

static void JNICALL on_death(jvmtiEnv *tool, JNIEnv *java) {
    (void)tool;
    (*java)->CallStaticVoidMethod(java, agent_class, finish_method);
    has_thrown(java);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *machine, char *options, void *reserved) {
    (void)reserved;
    jvmtiEnv *tool = NULL;
    if (is_loaded || !options || !tk_roles_start(options) ||
        (*machine)->GetEnv(machine, (void **)&tool, JVMTI_VERSION_1_2) != JNI_OK)
        return JNI_OK;
    is_loaded = true;
    if (tk_roles_mode() == TK_MODE_WORKER)
        tk_log_start_on(TK_WORKER_DESCRIPTOR);
    else if (tk_roles_mode() != TK_MODE_SERVER)
        tk_log_start(options);
    const jvmtiEventCallbacks callbacks = {
        .VMInit = on_start, .VMDeath = on_death, .ClassFileLoadHook = on_class};
    (*tool)->SetEventCallbacks(tool, &callbacks, sizeof callbacks);
    (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    return JNI_OK;
}
