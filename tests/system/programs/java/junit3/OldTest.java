package junit3;

import junit.framework.TestCase;
import shop.Steps;

public class OldTest extends TestCase {
    public OldTest() {
        Steps.building();
    }

    @Override
    protected void setUp() {
        Steps.before();
    }

    @Override
    protected void tearDown() {
        Steps.after();
    }

    public void testPasses() {
        Steps.one();
    }

    public void testRepeats() {
        Steps.one();
    }

    public void testFails() {
        Steps.two();
        fail("not two");
    }

    public void testThrows() {
        throw new IllegalStateException("no state");
    }
}
