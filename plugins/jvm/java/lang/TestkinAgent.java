package java.lang;

import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Properties;

/** The door to the agent's C code. backends/jvm/wire/java_log.h says what is written through it. */
final class TestkinAgent {
    static final int START = 3;
    static final int END = 4;
    static final int EPILOGUE = 5;
    static final int SHARED = 6;
    static final int REST = 7;
    static final int TRACE = 9;
    static final int DONE = 10;
    static final int MUTED = 11;
    static final int TYPE = 13;
    static final int SETTING = 14;

    /** Before any code of the user's has run. */
    static final Properties firstProperties = (Properties)System.getProperties().clone();

    private TestkinAgent() {
    }

    private static native void write(int kind, byte[] bytes);

    private static native boolean isOwn(String name, String location);

    /** Whether a class is one of the application's or the tests'. */
    static boolean isOwn(Class<?> type) {
        return type.getClassLoader() != null &&
            isOwn(type.getName(), locate(type.getProtectionDomain(), false));
    }

    /* As in backends/plugin/scratch/scratch.h. */

    static native void watchFiles(String orders);

    static native void keepFiles();

    static native boolean haveFilesChanged();

    static native boolean restoreFiles();

    /** Each field is a string, a long, or the bytes of rows. */
    static void send(int kind, Object... fields) {
        int size = 0;
        byte[][] encoded = new byte[fields.length][];
        for (int index = 0; index < fields.length; index++) {
            encoded[index] = encode(fields[index]);
            size += encoded[index].length;
        }
        ByteBuffer record = ByteBuffer.allocate(size);
        for (byte[] field : encoded)
            record.put(field);
        write(kind, record.array());
    }

    private static byte[] encode(Object field) {
        if (field instanceof byte[])
            return (byte[])field;
        if (field instanceof Long)
            return ByteBuffer.allocate(Long.BYTES).putLong((Long)field).array();
        byte[] text = String.valueOf(field).getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(Integer.BYTES + text.length)
            .putInt(text.length)
            .put(text)
            .array();
    }

    /* The agent calls these. */

    static String locate(ProtectionDomain domain, boolean runsTests) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        URL place = source == null ? null : source.getLocation();
        if (place != null && runsTests)
            TestkinSetting.addFramework(place);
        return place == null ? "" : place.getPath();
    }

    static void reserve(int slotCount) {
        TestkinProbe.reserve(slotCount);
    }

    static void finish() {
        TestkinTrace.abandon("exit");
        sendMuted();
        send(REST, (Object)TestkinProbe.take());
    }

    static void sendMuted() {
        byte[] rows = TestkinProbe.takeMuted();
        if (rows.length > 0)
            send(MUTED, (Object)rows);
    }
}
