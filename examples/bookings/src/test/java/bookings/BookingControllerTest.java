package bookings;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.http.MediaType;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.ResultActions;

@WebMvcTest(properties = {"spring.main.banner-mode=off", "logging.level.root=warn"})
class BookingControllerTest {
    @Autowired private MockMvc mvc;
    @MockitoBean private BookingService service;

    private ResultActions book() throws Exception {
        String body = "{\"room\": \"attic\", \"guest\": \"first\", \"nights\": 2}";
        return mvc.perform(post("/bookings").contentType(MediaType.APPLICATION_JSON).content(body));
    }

    @Test
    void quotesRoom() throws Exception {
        when(service.quote("attic", 2)).thenReturn(200);
        mvc.perform(get("/quotes/attic?nights=2")).andExpect(content().string("200"));
    }

    @Test
    void quotesOtherRoom() throws Exception {
        when(service.quote("loft", 3)).thenReturn(240);
        mvc.perform(get("/quotes/loft?nights=3")).andExpect(content().string("240"));
    }

    @Test
    void explainsRefusal() throws Exception {
        when(service.quote("attic", 0)).thenThrow(new IllegalArgumentException("no nights"));
        mvc.perform(get("/quotes/attic?nights=0")).andExpect(status().isBadRequest());
    }

    @Test
    void booksFreeRoom() throws Exception {
        when(service.book(any())).thenReturn(true);
        book().andExpect(status().isCreated());
    }

    @Test
    void refusesTakenRoom() throws Exception {
        book().andExpect(status().isConflict());
    }

    @Test
    void missesUnbookedRoom() throws Exception {
        mvc.perform(get("/bookings/attic")).andExpect(status().isNotFound());
    }
}
