package bookings;

import org.springframework.stereotype.Service;
import org.springframework.web.client.RestTemplate;

@Service
public class BookingService {
    static final String RATES = "http://rates.example/rates/{room}";
    private static final int NIGHTS_IN_WEEK = 7;

    private final RestTemplate client;
    private final Ledger ledger;

    public BookingService(RestTemplate client, Ledger ledger) {
        this.client = client;
        this.ledger = ledger;
    }

    /** In cents. A stay of a week or more has one night free. */
    public int quote(String room, int nights) {
        if (nights < 1)
            throw new IllegalArgumentException("a stay has at least one night");
        Integer rate = client.getForObject(RATES, Integer.class, room);
        if (rate == null)
            throw new IllegalArgumentException("no such room");
        if (nights >= NIGHTS_IN_WEEK)
            return rate * (nights - 1);
        return rate * nights;
    }

    public boolean book(Booking booking) {
        quote(booking.room(), booking.nights());
        return ledger.claim(booking);
    }

    public Booking find(String room) {
        return ledger.find(room);
    }
}
