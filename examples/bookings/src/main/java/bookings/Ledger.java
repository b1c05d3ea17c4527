package bookings;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Repository;

/** The booking of each room. */
@Repository
public class Ledger {
    private final Map<String, Booking> bookings = new ConcurrentHashMap<>();

    public boolean claim(Booking booking) {
        return bookings.putIfAbsent(booking.room(), booking) == null;
    }

    public Booking find(String room) {
        return bookings.get(room);
    }
}
