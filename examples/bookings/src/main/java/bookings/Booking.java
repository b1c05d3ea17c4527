package bookings;

public record Booking(String room, String guest, int nights) {
}
