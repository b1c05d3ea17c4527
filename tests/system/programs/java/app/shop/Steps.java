package shop;

/** Each test calls its own few of these, so that a profile shows whose work it holds. */
public final class Steps {
    public static volatile boolean isReleased;

    private Steps() {
    }

    public static void building() {
    }

    public static void beforeAll() {
    }

    public static void before() {
    }

    public static void one() {
    }

    public static void two() {
    }

    public static void after() {
    }

    public static void afterAll() {
    }

    public static int provide() {
        return 1;
    }

    public static void turn() {
    }

    public static void spin() {
        while (!isReleased)
            turn();
    }
}
