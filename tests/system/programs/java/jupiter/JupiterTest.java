package jupiter;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shop.Steps;

class JupiterTest {
    JupiterTest() {
        Steps.building();
    }

    @BeforeAll
    static void beforeAll() {
        Steps.beforeAll();
    }

    @AfterAll
    static void afterAll() {
        Steps.afterAll();
    }

    @BeforeEach
    void before() {
        Steps.before();
    }

    @AfterEach
    void after() {
        Steps.after();
    }

    @Test
    @Tag("quick")
    void passes() {
        Steps.one();
    }

    @Test
    void repeats() {
        Assertions.assertTimeoutPreemptively(Duration.ofSeconds(100), Steps::one);
    }

    @Test
    void fails() {
        Steps.two();
        Assertions.fail("not two");
    }

    @Test
    void throwsUp() {
        throw new IllegalStateException("no state");
    }

    @Test
    void assumes() {
        Assumptions.assumeTrue(false);
    }

    @Test
    @Disabled
    void ignored() {
    }

    static Stream<Integer> numbers() {
        return Stream.of(Steps.provide(), 2);
    }

    @ParameterizedTest(name = "same")
    @MethodSource("numbers")
    void takes(int number) {
        if (number == 1)
            Steps.one();
        else
            Steps.two();
    }

    @RepeatedTest(2)
    void again() {
        Steps.one();
    }

    @TestFactory
    Stream<DynamicNode> makes() {
        return Stream.of(dynamicTest("same", Steps::one),
                         dynamicContainer("same", Stream.of(dynamicTest("same", Steps::two))));
    }

    @Nested
    class Inner {
        @Test
        void nests() {
            Steps.two();
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    static class Shared {
        Shared() {
            Steps.building();
        }

        @Test
        void first() {
            Steps.one();
        }

        @Test
        void second() {
            Steps.one();
        }
    }

    @Disabled
    static class Off {
        @Test
        void neverRuns() {
        }
    }

    static class Broken {
        @BeforeAll
        static void beforeAll() {
            throw new IllegalStateException("no database");
        }

        @Test
        void neverRuns() {
        }
    }
}
