package junit4;

import java.util.Arrays;
import java.util.List;
import org.junit.After;
import org.junit.AfterClass;
import org.junit.Assert;
import org.junit.Assume;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.experimental.categories.Category;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import shop.Steps;

public class FourTest {
    public FourTest() {
        Steps.building();
    }

    @BeforeClass
    public static void beforeAll() {
        Steps.beforeAll();
    }

    @AfterClass
    public static void afterAll() {
        Steps.afterAll();
    }

    @Before
    public void before() {
        Steps.before();
    }

    @After
    public void after() {
        Steps.after();
    }

    @Test
    @Category(Runnable.class)
    public void passes() {
        Steps.one();
    }

    @Test(timeout = 100000)
    public void repeats() {
        Steps.one();
    }

    @Test
    public void fails() {
        Steps.two();
        Assert.fail("not two");
    }

    @Test
    public void throwsUp() {
        throw new IllegalStateException("no state");
    }

    @Test
    public void assumes() {
        Assume.assumeTrue(false);
    }

    @Test
    @Ignore
    public void ignored() {
    }

    @RunWith(Parameterized.class)
    public static class Many {
        @Parameterized.Parameter public int number;

        @Parameterized.Parameters(name = "same")
        public static List<Integer> numbers() {
            return Arrays.asList(Steps.provide(), 2);
        }

        @Test
        public void takes() {
            if (number == 1)
                Steps.one();
            else
                Steps.two();
        }
    }

    public static class Broken {
        @BeforeClass
        public static void beforeAll() {
            throw new IllegalStateException("no database");
        }

        @Test
        public void neverRuns() {
        }
    }
}
