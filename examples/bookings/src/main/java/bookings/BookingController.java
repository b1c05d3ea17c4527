package bookings;

import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class BookingController {
    private final BookingService service;

    public BookingController(BookingService service) {
        this.service = service;
    }

    @GetMapping("/quotes/{room}")
    public int quote(@PathVariable String room, @RequestParam int nights) {
        return service.quote(room, nights);
    }

    @PostMapping("/bookings")
    public ResponseEntity<Void> book(@RequestBody Booking booking) {
        HttpStatus status = service.book(booking) ? HttpStatus.CREATED : HttpStatus.CONFLICT;
        return ResponseEntity.status(status).build();
    }

    @GetMapping("/bookings/{room}")
    public ResponseEntity<Booking> find(@PathVariable String room) {
        return ResponseEntity.ofNullable(service.find(room));
    }

    @ExceptionHandler
    ResponseEntity<String> refuse(IllegalArgumentException problem) {
        return ResponseEntity.badRequest().body(problem.getMessage());
    }
}
