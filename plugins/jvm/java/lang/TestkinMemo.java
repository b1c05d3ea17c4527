package java.lang;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The answers of the methods of backends/jvm/agent/memo.h, by their arguments and names. */
public final class TestkinMemo {
    private static final Map<List<Object>, Object> answers = new ConcurrentHashMap<>();

    private TestkinMemo() {
    }

    public static Object recall(Object first, Object second, Object third, String name) {
        return answers.get(Arrays.asList(first, second, third, name));
    }

    public static void remember(Object answer, Object first, Object second, Object third,
                                String name) {
        if (answer != null)
            answers.put(Arrays.asList(first, second, third, name), answer);
    }
}
