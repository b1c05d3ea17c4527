package shop;

import static shop.Way.at;
import static shop.Way.when;

import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;

/** test_explore_paths.py lists the paths of each method. None reaches "never". */
public class Subject {
    private static int kept;

    public void nested(int x) {
        if (x > 10) {
            at(x < 5 ? "never" : "large");
        } else {
            at(x * 3 == -12345 ? "product" : "small");
        }
    }

    public void overflow(int x) {
        when(x + 1 < x, "wraps");
        when(x != 0 && -x == x, "least");
        when((x & 1) == 1 && x << 31 == 0, "never");
    }

    public void longs(long x) {
        when(x > 0 && (int)x == 0, "high");
        when(x >>> 65 == Long.MAX_VALUE, "ones");
    }

    public void narrow(byte x) {
        when(x > 127, "never");
        when((char)x == 0xff80, "least");
    }

    public void division(int x) {
        try {
            at(-100 / x == 33 ? "minus three" : "other");
        } catch (ArithmeticException zero) {
            at("zero");
        }
    }

    public void reals(double x) {
        if (x != x)
            at((int)x == 0 ? "nan" : "never");
        else if (x + 1 == x)
            at("huge");
        else if ((float)x == 0.1f && x > 1)
            at("never");
    }

    public void cases(int x) {
        switch (x) {
        case 1:
        case 2:
            at("low");
            break;
        case 70000:
            at("far");
            break;
        default:
            when(x == 2, "never");
        }
    }

    public void table(int x) {
        int[] squares = {0, 1, 4, 9};
        try {
            at(squares[x] == 5 ? "never" : squares[x] > 3 ? "large" : "small");
        } catch (ArrayIndexOutOfBoundsException outside) {
            at("outside");
        }
    }

    public void stored(int x) {
        long[] cells = new long[2];
        Order order = new Order();
        order.setTotal(x);
        cells[1] = order.getTotal();
        kept = (int)cells[1]++;
        synchronized (order) {
            when(kept + cells[1] == 41, "twenty");
        }
    }

    public void sized(int x) {
        if (x > 100)
            return;
        try {
            at(new int[x].length == 7 ? "seven" : "other");
        } catch (NegativeArraySizeException negative) {
            at("negative");
        }
    }

    public void boxes(int x) {
        Integer boxed = x;
        Object same = boxed;
        if (same.equals(1234))
            at(Math.abs(boxed.longValue()) == 1234 ? "equal" : "never");
    }

    public void lambdas(int x) {
        IntPredicate above = y -> y > x;
        if (above.test(x * 2))
            return;
        Arrays.asList(-7).forEach(y -> at(y == x ? "captured" : "other"));
    }

    public void exceptions(int x) {
        try {
            new Positive(x);
            at("made");
        } catch (IllegalArgumentException refused) {
            at("refused");
        } finally {
            when(x == -4, "finally");
        }
    }

    private static final class Positive {
        Positive(int x) {
            if (x <= 0)
                throw new IllegalArgumentException();
        }
    }

    public void strings(String s) {
        if (s == null)
            at("missing");
        else if (s.startsWith("é€") && s.endsWith("z"))
            at(s.length() < 3 ? "never" : "framed");
    }

    public void search(String s) {
        if (s.contains("@"))
            at(s.indexOf("@") == 2 ? s.substring(2).isEmpty() ? "never" : "third" : "elsewhere");
    }

    public void letters(String s) {
        try {
            if (s.charAt(1) == 'K')
                at(s.equalsIgnoreCase("ok") ? "ok" : "k");
        } catch (StringIndexOutOfBoundsException outside) {
            at("short");
        }
    }

    public void words(String s) {
        switch (s) {
        case "Aa":
            at("one");
            break;
        case "BB": // which has the same hash
            at("two");
            break;
        case "third":
            at("three");
            break;
        default:
            when("BB".equals(s), "never");
        }
    }

    public void joined(String s) {
        when(("<" + s + 1 + '>').equals("<b1>"), "plus");
        when(new StringBuilder(s).append(s).toString().equals("xyxy"), "builder");
        when((s + "!").equals("?"), "never");
    }

    public void states(Order.State state) {
        if (state == null) {
            at("missing");
            return;
        }
        switch (state) {
        case PAID:
            at("paid");
            break;
        default:
            at(state == Order.State.SENT ? "sent" : "new");
        }
    }

    public void entity(Order order) {
        when(order.getTotal() == 7 && order.total == 8, "never");
        if (order.total < 0 && order.next != null)
            at(Objects.equals(order.next.note, "deep") ? "deep" : "shallow");
    }

    public void written(Order order) {
        order.total = 3;
        at(order.total == 3 ? "three" : "never");
    }

    public void opaque(Order order) {
        at(order.hashCode() == 0 && order.equals(new Order()) ? "plain" : "flipped");
    }

    public void arrayField(Order order) {
        if (order.parts.length != 1)
            at("resized");
        else
            when(order.parts[0] == 9, "nine");
    }

    public void dates(Order order) {
        at(order.due.after(Dates.LIMIT) ? "late" : "early");
    }

    private static final class Dates { static final Date LIMIT = new Date(1L << 40); }

    public void answers(Order.Store store) {
        if (!store.isOpen())
            at("closed");
        else if (store.find("a") == null)
            at("none");
        else
            at(store.count() > 2 ? "many" : "few");
    }

    public void lazy(Order.Store store) {
        Order order = store.load("a");
        at(order.next.total > 0 ? "positive" : "other");
    }

    public void lists(Order.Store store) {
        for (Order order : store.all())
            at(order.total > 5 ? "dear" : "cheap");
    }

    public void untyped(Order.Store store) {
        List<Order> orders = store.load("all");
        if (orders != null && !orders.isEmpty())
            at(orders.get(0).state == Order.State.PAID ? "paid" : "unpaid");
    }

    public void optional(Order.Store store) {
        store.first().ifPresent(order -> at(order.total == 1 ? "one" : "other"));
    }

    public void mapped(Order.Store store) {
        at(store.first().map(Order::getTotal).orElse(0) > 65 ? "large" : "small");
    }

    public void closures(int x) {
        IntPredicate first = above(x);
        above(1);
        at(first.test(5) ? "below" : "above");
    }

    private static IntPredicate above(int x) {
        return y -> y > x;
    }

    public void filled(int x) {
        int[] table = new int[2];
        System.arraycopy(new int[] {7, 0}, 0, table, 0, 2);
        at(table[x & 1] == 7 ? "seven" : "zero");
    }

    public void client(Order.Store store) {
        at(store.service() == null ? "none" : "never");
    }

    public void unmodelled(String s) {
        at(s.matches("a+") ? "matches" : "never");
    }
}
