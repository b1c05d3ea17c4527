/* The native methods of TestkinAgent. The JVM finds them by their names: RegisterNatives() would
 * make it print a warning. */
#include "backends/jvm/agent/log.h"
#include "backends/jvm/agent/roles.h"
#include "backends/plugin/scratch/scratch.h"

#include <jni.h>

#define NATIVE(type, name, ...)                                                                    \
    JNIEXPORT type JNICALL Java_java_lang_TestkinAgent_##name(__VA_ARGS__);                        \
    type JNICALL Java_java_lang_TestkinAgent_##name(__VA_ARGS__)
#define UNUSED __attribute__((unused))

NATIVE(void, write, JNIEnv *java, UNUSED jclass class, jint kind, jbyteArray array) {
    jbyte *bytes = (*java)->GetByteArrayElements(java, array, NULL);
    if (!bytes)
        return;
    tk_log_write(kind, bytes, (*java)->GetArrayLength(java, array));
    (*java)->ReleaseByteArrayElements(java, array, bytes, JNI_ABORT);
}

NATIVE(jboolean, isOwn, JNIEnv *java, UNUSED jclass class, jstring name, jstring location) {
    const char *text = (*java)->GetStringUTFChars(java, name, NULL);
    const char *place = text ? (*java)->GetStringUTFChars(java, location, NULL) : NULL;
    bool is_own = place && tk_roles_by_place(text, place) != TK_CLASS_OTHER;
    if (place)
        (*java)->ReleaseStringUTFChars(java, location, place);
    if (text)
        (*java)->ReleaseStringUTFChars(java, name, text);
    return is_own;
}

NATIVE(void, watchFiles, JNIEnv *java, UNUSED jclass class, jstring orders) {
    const char *path = (*java)->GetStringUTFChars(java, orders, NULL);
    if (!path)
        return;
    tk_scratch_start(path, "");
    (*java)->ReleaseStringUTFChars(java, orders, path);
}

NATIVE(void, keepFiles, UNUSED JNIEnv *java, UNUSED jclass class) {
    tk_scratch_keep();
}

NATIVE(jboolean, haveFilesChanged, UNUSED JNIEnv *java, UNUSED jclass class) {
    return tk_scratch_has_changed();
}

NATIVE(jboolean, restoreFiles, UNUSED JNIEnv *java, UNUSED jclass class) {
    return tk_scratch_undo();
}
