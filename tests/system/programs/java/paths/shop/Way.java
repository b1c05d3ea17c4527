package shop;

/** A path is known by the words that it passes here. */
public final class Way {
    private Way() {
    }

    public static void at(String word) {
    }

    public static void when(boolean holds, String word) {
        if (holds)
            at(word);
    }
}
