/* The JVMTI agent: -agentpath:libtestkin-agent.so=FOLDER.
 *
 * It is loaded into every JVM that a command starts, the build tool's too, so it never prints and
 * never fails: where it cannot work, it stays idle. It does not ask to retransform classes, and so
 * sees their original bytes, and its probes outlast Mockito's inline mocks. */
#include "agent/calls.h"
#include "agent/hooks.h"
#include "agent/log.h"
#include "agent/transform.h"

#include <dlfcn.h>
#include <jvmti.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_SIZE = 4096,
};

static bool is_loaded;
static jclass probe_class;
static jmethodID reserve_method;
static jmethodID locate_method;
static jmethodID finish_method;

static bool has_thrown(JNIEnv *java) {
    bool has = (*java)->ExceptionCheck(java);
    (*java)->ExceptionClear(java);
    return has;
}

/* Empty if it is not known. */
static void find_location(JNIEnv *java, jobject domain, char *location, size_t size) {
    jstring path = (*java)->CallStaticObjectMethod(java, probe_class, locate_method, domain);
    const char *text =
        !has_thrown(java) && path ? (*java)->GetStringUTFChars(java, path, NULL) : NULL;
    snprintf(location, size, "%s", text ? text : "");
    if (text)
        (*java)->ReleaseStringUTFChars(java, path, text);
    (*java)->DeleteLocalRef(java, path);
}

static bool reserve_slots(JNIEnv *java) {
    (*java)->CallStaticVoidMethod(java, probe_class, reserve_method,
                                  (jint)tk_transform_slot_count());
    return !has_thrown(java);
}

static void JNICALL on_class(jvmtiEnv *tool, JNIEnv *java, jclass redefined, jobject loader,
                             const char *name, jobject domain, jint size,
                             const unsigned char *bytes, jint *new_size,
                             unsigned char **new_bytes) {
    char *dotted = loader && name && !redefined ? strdup(name) : NULL;
    if (!dotted)
        return;
    for (char *slash = dotted; (slash = strchr(slash, '/'));)
        *slash = '.';
    char location[PATH_MAX];
    find_location(java, domain, location, sizeof location);
    TkClassRole role = tk_roles_by_place(dotted, location);
    TkBuffer output = {0};
    if ((role != TK_CLASS_OTHER || tk_hooks_are_in(name)) &&
        tk_transform(dotted, role, tk_cursor(bytes, size), &output)) {
        if (reserve_slots(java) &&
            (*tool)->Allocate(tool, (jlong)output.size, new_bytes) == JVMTI_ERROR_NONE) {
            memcpy(*new_bytes, output.bytes, output.size);
            *new_size = (jint)output.size;
        } else {
            tk_log_gap("not recorded, as the JVM ran out of memory or stack", dotted,
                       (TkCursor){0});
        }
    }
    tk_buffer_clear(&output);
    free(dotted);
}

static void JNICALL write_record(JNIEnv *java, jclass class, jint kind, jbyteArray array,
                                 jint size) {
    (void)class;
    jbyte *bytes = (*java)->GetByteArrayElements(java, array, NULL);
    if (!bytes)
        return;
    tk_log_write(kind, bytes, size);
    (*java)->ReleaseByteArrayElements(java, array, bytes, JNI_ABORT);
}

/* From beside this library. In java.lang, every loader and every module can see it. */
static jclass define_class(JNIEnv *java, const char *name) {
    Dl_info self = {0};
    const char *slash = dladdr(&is_loaded, &self) ? strrchr(self.dli_fname, '/') : NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/%s.class", slash ? (int)(slash - self.dli_fname) : 0,
             slash ? self.dli_fname : "", name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    TkBuffer bytes = {0};
    char chunk[CHUNK_SIZE];
    for (size_t size = 0; (size = fread(chunk, 1, sizeof chunk, file)) > 0;)
        tk_buffer_append(&bytes, chunk, size);
    fclose(file);
    jclass class = (*java)->DefineClass(java, name, NULL, (jbyte *)bytes.bytes, (jsize)bytes.size);
    tk_buffer_clear(&bytes);
    return has_thrown(java) ? NULL : class;
}

static jmethodID find_method(JNIEnv *java, const char *name, const char *descriptor) {
    jmethodID method = (*java)->GetStaticMethodID(java, probe_class, name, descriptor);
    return has_thrown(java) ? NULL : method;
}

static bool install_probes(JNIEnv *java) {
    const JNINativeMethod natives[] = {{"write", "(I[BI)V", (void *)write_record}};
    jclass class = define_class(java, TK_PROBE_CLASS);
    if (!class || !define_class(java, TK_EVENTS_CLASS) ||
        (*java)->RegisterNatives(java, class, natives, 1) != JNI_OK)
        return false;
    probe_class = (*java)->NewGlobalRef(java, class);
    reserve_method = find_method(java, "reserve", "(I)V");
    locate_method =
        find_method(java, "locate", "(Ljava/security/ProtectionDomain;)Ljava/lang/String;");
    finish_method = find_method(java, "finish", "()V");
    return reserve_method && locate_method && finish_method;
}

static void JNICALL on_start(jvmtiEnv *tool, JNIEnv *java, jthread thread) {
    (void)thread;
    if (!install_probes(java)) {
        has_thrown(java);
        tk_log_gap("a JVM was not recorded, as it could not load", TK_PROBE_CLASS, (TkCursor){0});
        return;
    }
    (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL);
    (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
}

static void JNICALL on_death(jvmtiEnv *tool, JNIEnv *java) {
    (void)tool;
    (*java)->CallStaticVoidMethod(java, probe_class, finish_method);
    has_thrown(java);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *machine, char *options, void *reserved) {
    (void)reserved;
    jvmtiEnv *tool = NULL;
    if (is_loaded || !options || !tk_roles_start(options) ||
        (*machine)->GetEnv(machine, (void **)&tool, JVMTI_VERSION_1_2) != JNI_OK)
        return JNI_OK;
    is_loaded = true;
    tk_log_start(options);
    const jvmtiEventCallbacks callbacks = {
        .VMInit = on_start, .VMDeath = on_death, .ClassFileLoadHook = on_class};
    (*tool)->SetEventCallbacks(tool, &callbacks, sizeof callbacks);
    (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    return JNI_OK;
}
