package bookings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.web.client.RestTemplate;

class BookingServiceTest {
    private final RestTemplate client = mock(RestTemplate.class);
    private final BookingService service = new BookingService(client, new Ledger());

    @BeforeEach
    void setRate() {
        when(client.getForObject(BookingService.RATES, Integer.class, "attic")).thenReturn(100);
    }

    @ParameterizedTest
    @CsvSource({"3, 300", "4, 400", "7, 600"})
    void quotes(int nights, int cents) {
        assertEquals(cents, service.quote("attic", nights));
    }

    @Test
    void refusesNoNights() {
        assertThrows(IllegalArgumentException.class, () -> service.quote("attic", 0));
    }

    @Test
    void refusesUnknownRoom() {
        assertThrows(IllegalArgumentException.class, () -> service.quote("cellar", 2));
    }

    @Test
    void booksRoomOnce() {
        assertTrue(service.book(new Booking("attic", "first", 2)));
        assertFalse(service.book(new Booking("attic", "second", 2)));
        assertEquals("first", service.find("attic").guest());
    }
}
