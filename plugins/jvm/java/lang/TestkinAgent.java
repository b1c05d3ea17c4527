package java.lang;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.security.ProtectionDomain;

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

    private TestkinAgent() {
    }

    private static native void write(int kind, byte[] bytes);

    /** Whether a class is one of the application's or the tests', in a worker. */
    static native boolean isOwn(String name);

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

    static String locate(ProtectionDomain domain) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        return source == null || source.getLocation() == null ? "" : source.getLocation().getPath();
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
