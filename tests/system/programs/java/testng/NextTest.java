package testng;

import org.testng.Assert;
import org.testng.SkipException;
import org.testng.annotations.AfterClass;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;
import shop.Steps;

public class NextTest {
    public NextTest() {
        Steps.building();
    }

    @BeforeClass
    public void beforeAll() {
        Steps.beforeAll();
    }

    @AfterClass
    public void afterAll() {
        Steps.afterAll();
    }

    @BeforeMethod
    public void before() {
        Steps.before();
    }

    @AfterMethod
    public void after() {
        Steps.after();
    }

    @Test(groups = "quick")
    public void passes() {
        Steps.one();
    }

    @Test(timeOut = 100000, dependsOnMethods = "passes")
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
        throw new SkipException("not now");
    }

    @Test(dependsOnMethods = "fails")
    public void ignored() {
    }

    @DataProvider
    public Object[][] numbers() {
        return new Object[][] {{1}, {2}};
    }

    @Test(dataProvider = "numbers")
    public void takes(int number) {
        if (number == 1)
            Steps.one();
        else
            Steps.two();
    }

    @Test(invocationCount = 2)
    public void again() {
        Steps.one();
    }
}
