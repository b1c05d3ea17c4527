"""The report's page, as a reader uses it. Each test ends with a clean console and no request."""

from urllib.parse import quote

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select

import graded
import pythons
from browser import Page, parcels, start_chromium
from facts import get, invokes, straight
from project import TESTKIN, wait_until
from suites import families

MARKUP = "</script><img src=x onerror=alert(1)><b>'\"&amp;]]><!--"


@pytest.fixture(scope="module")
def driver():
    with start_chromium() as driver:
        yield driver


@pytest.fixture
def page(driver, project):
    page = Page(driver, project)
    yield page
    assert page.complaints() == []


@pytest.fixture
def suite(project, page):
    project.load(families(40))
    page.open()
    return page


def expected_flags(project, *options):
    rows = project.rows("redundant", *options)
    return {row["test"]: (row["covered_by"], row["cost"], row["confidence"]) for row in rows}


def test_each_stop_of_the_slider_lists_and_saves_what_redundant_does(project, suite):
    seconds = project.tests("seconds")
    assert suite.text("#threshold-value") == "8"
    suite.one("#threshold").send_keys(Keys.HOME)
    counts = []
    for threshold in ["0", "0.5", "1", "2", "3", "4", "6", "8", "12", "16", "24", "32"]:
        expected = expected_flags(project, "--threshold", threshold)
        assert (suite.text("#threshold-value"), suite.flags()) == (threshold, expected)
        saved = sum(seconds[name] for name in expected)
        tests, repeats, time, coverage = suite.texts("#tiles .figure")
        assert (tests, repeats, coverage) == ("40", str(len(expected)), "100%")
        if 1 <= saved < 59:
            assert time == f"{saved:.1f} s"
            assert f"{len(expected)} of 40 tests" in suite.text("#savings")
            assert f" and {time} of" in suite.text("#savings")
        counts.append(len(expected))
        suite.one("#threshold").send_keys(Keys.RIGHT)
    assert len(set(counts)) > 4


def test_it_shows_the_verdicts_of_redundant(project, page):
    graded.record_commands(project)
    page.open()
    assert project.sql("SELECT 1 FROM result")
    rows = project.rows("redundant")
    assert page.flags() == expected_flags(project) != {}
    assert sorted(page.texts(".flag .verdict")) == sorted(row["verdict"] for row in rows)
    assert "Dropping the selection saves" in page.text("#savings")
    assert "kill no mutant" in page.text("#unseen")
    page.one("#threshold").send_keys(Keys.END)
    assert page.text("#threshold-value") == "8"
    page.one(".flag button").click()
    page.wait_for_pair()
    assert "and so does its keeper" in page.text("#pair-body")

    page.open("--no-verify")
    assert page.flags() == expected_flags(project, "--no-verify")
    assert set(page.texts(".flag .verdict")) == {"candidate"}
    assert "saves" not in page.text("#savings")


PRICE = "def price(count):\n    return count * 2 if count < 10 else count\n"
PRICES = """
@pytest.mark.parametrize("count", [3, 4])
def test_few(count):
    assert app.price(count) == 2 * count
def test_lax():
    assert app.price(21) > 0
def test_many():
    assert app.price(20) == 20
def test_negative():
    assert app.price(-3) == -6
def test_issue_12():
    assert app.price(5) > 0
"""


def test_the_first_screen_counts_the_verdicts_and_a_pair_shows_source_and_mutants(project, page):
    pythons.write(project, PRICE, PRICES)
    pythons.record(project)
    page.open()
    verdicts = [row["verdict"] for row in project.rows("verify")]
    counts = [verdicts.count(own) for own in ("subsumed", "refuted", "none", "regression")]
    assert page.texts("#verdicts dt") == ["Verified", "Refuted", "Unchecked", "Spared"]
    assert page.texts("#verdicts .figure") == list(map(str, counts))
    assert counts[1] > 0
    assert "A mutant is a small fault" in page.text("#verdicts")
    assert page.run("return verdicts.getBoundingClientRect().bottom < innerHeight")
    page.one("#staying summary").click()
    wait_until(lambda: "only it" in page.text("#staying"))

    page.one("#search").send_keys("few")
    page.one(".flag button").click()
    page.wait_for_pair()
    assert page.texts(".excerpt > code") == ["test_app.py:3"] * 2
    heads = {own.splitlines()[0] for own in page.texts(".excerpt pre")}
    assert heads == {f'@pytest.mark.parametrize("count", [{own}])' for own in ("3 …", "… 4")}
    assert any("`*` becomes `//`" in own for own in page.texts(".both .mutant .mention"))
    page.open("--no-source")
    assert not any(
        b"count" in own
        for name, own in parcels(page.path.read_text()).items()
        if name.startswith(("excerpts", "reasons"))
    )
    page.one(".flag button").click()
    page.wait_for_pair()
    assert "count" not in page.text("#pair-body")

    page.open("--no-verify")
    assert page.texts("#verdicts .figure") == ["0", "0", str(len(project.redundant("--no-verify")))]


def test_a_search_selects_no_test_for_its_keeper_s_name(project, page):
    project.load("parse_all\ta b\nparse_one\ta\nprint_one\tb\n")
    page.open()
    page.one("#search").send_keys("parse")
    assert (list(page.flags()), page.text("#copy")) == (["parse_one"], "Copy 1 name")


def test_a_reload_and_back_keep_what_is_unticked(suite):
    suite.one("#threshold").send_keys(Keys.LEFT)
    suite.one("#search").send_keys("family")
    suite.one(".flag input").click()

    def state():
        ticks = suite.run(
            "return [...document.querySelectorAll('.flag input')].map(e => e.checked)"
        )
        return ticks, suite.flags(), suite.text("#copy"), suite.text("#threshold-value")

    before = state()
    assert before[0].count(False) == 1
    suite.driver.refresh()
    suite.wait()
    assert state() == before
    suite.driver.get("about:blank")
    suite.driver.back()
    suite.wait()
    assert state() == before


def test_a_link_leads_to_the_tests_that_it_counts(project, suite):
    project.load(
        "".join(f"twin{number}\tb0 own\ntwin{number}\tvalue\tc0/1\n" for number in range(3))
    )
    suite.open()
    contained = {name for name, (_, cost, _) in expected_flags(project).items() if cost == 0}
    assert f"{len(contained)} tests showed nothing" in suite.text("#findings")
    assert contained < set(suite.flags())
    suite.one("#search").send_keys("family1")
    suite.one("#contained-link").click()
    assert set(suite.flags()) == contained
    suite.one("#verdicts a").click()
    assert suite.flags() == expected_flags(project)


def test_nothing_is_out_of_sight_on_a_phone(project, page):
    project.load(families(40).replace("family", "a.package.with.a.long.name.and.no.spaces" * 2))
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 2, "mobile": False}
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    sticking_out = """return [...document.querySelectorAll(arguments[0])].filter(e =>
        e.getBoundingClientRect().right > innerWidth ||
        (e.scrollWidth > e.clientWidth + 1 && e.clientWidth > 0)).map(e => e.id || e.className)"""
    try:
        page.open()
        assert page.run(sticking_out, "main :not(svg *)") == []
        page.one(".flag button").click()
        page.wait_for_pair()
        assert page.run(sticking_out, "dialog, dialog *") == []
    finally:
        page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_options_and_settings_reach_the_flags(project, page):
    project.load(families(40))
    project.write("testkin.json", '{"keep": ["family1*"]}')
    page.open("--threshold=5", "--keep=family2*")
    assert page.text("#threshold-value") == "5"
    assert page.flags() == expected_flags(project, "--threshold=5", "--keep=family2*") != {}


def test_search_sorting_and_the_selection(project, suite):
    expected = expected_flags(project)
    suite.one("#search").send_keys("FAMILY3 test")
    assert suite.flags() == {name: flag for name, flag in expected.items() if "family3" in name}
    suite.one("[data-key=name] button").send_keys(Keys.ENTER)
    names = list(suite.flags())
    assert names == sorted(names, key=lambda name: (expected[name][0], name))
    suite.one("[data-key=name] button").click()
    assert list(suite.flags()) == names[::-1]

    suite.one(".flag input").send_keys(Keys.SPACE)
    assert f"holds {len(names) - 1} of 40" in suite.text("#savings")
    suite.one("#copy").click()
    wait_until(lambda: suite.text("#copy") == "Copied")
    copied = names[::-1][1:]
    assert suite.one("#selection").get_property("value").splitlines() == copied
    suite.one("#search").send_keys(Keys.CONTROL, "av")
    assert suite.one("#search").get_property("value").split() == copied
    assert suite.text("#savings") == "No redundant test matches the search."


def test_a_long_list_comes_in_parts_and_is_copied_whole(project, page):
    project.load("".join(f"t{number}\ta\n" for number in range(301)))
    page.open()
    assert (len(page.flags()), page.text("#copy")) == (200, "Copy 300 names")
    page.one("#more").click()
    assert page.flags() == expected_flags(project)
    page.run("document.querySelectorAll('.flag button')[299].click()")
    page.wait_for_pair()
    assert page.texts("#pair .side p") == ["Nothing that the other lacks."] * 2


def test_a_pair_shows_source_lines_and_all_text_stays_text(project, page):
    project.copy("library.c", "test_echo.c")
    source = (project.folder / "library.c").read_text()
    project.write("<i>.c", source.replace("return -1;", f"return -1; /* {MARKUP} */"))
    project.cc("gcc", "<i>.c", "test_echo.c", "-o", "echo")
    small, large, broken = (f"{name} {MARKUP}" for name in ("small", "large", "broken"))
    project.write("message", MARKUP)
    project.record_each(
        {small: "./echo 1", large: "./echo 1 -1", broken: "./echo 0; cat message; false"}, status=1
    )
    page.open("--title", MARKUP, "--no-verify")
    assert page.driver.title == page.text("h1") == MARKUP
    assert page.flags() == {small: (large, 0, "low")}
    assert page.text(".cause .name") == broken
    assert "<i>.c" in page.text(".cause ul")
    assert MARKUP in page.text(".cause p")
    assert "1 test failed" in page.text("#findings")

    page.one(".flag button").send_keys(Keys.ENTER)
    page.wait_for_pair()
    assert page.texts("#pair h3 .name") == [small, large]
    assert page.texts(".side:last-child .origin") == ["sign (<i>.c)"]
    lines = [" ".join(line.split()) for line in page.texts(".side:last-child .mention")]
    assert f"4 return -1; /* {MARKUP} */" in lines
    command = page.texts("#pair p code")[-1].replace("testkin", '"$0"', 1)
    assert f"A: {small}\n" in project.run("sh", "-c", command, TESTKIN).stdout
    assert page.all("img, b, i") == []
    ActionChains(page.driver).send_keys(Keys.ESCAPE).perform()
    assert page.all("#pair[open]") == []
    assert page.driver.switch_to.active_element.text == small

    page.one("#find").send_keys("small")
    assert small in page.texts("#readout .name")
    assert page.complaints() == []
    page.open("--no-source", "--no-verify")
    page.one(".flag button").click()
    page.wait_for_pair()
    assert "4runs" in page.texts(".side:last-child .mention")
    assert "return" not in page.text("#pair-body")


def test_a_pair_shows_calls_and_endpoints(project, page):
    project.load_facts(
        straight("p.T:few", "a/A:<init>:()V", get("/x"))
        + straight("p.T:more", "a/A:<init>:()V", "a/A:b:()V", get("/x"), get("/y"))
    )
    page.open("--leave-out=org/")
    assert "left out: --leave-out org/" in page.text("#caveats")
    page.one(".flag button").click()
    page.wait_for_pair()
    assert "testkin compare --leave-out org/ -- p.T:few p.T:more" in page.texts("#pair code")
    assert page.texts(".side:last-child .mention")[:2] == ["GET /y", "A.b()"]
    assert page.texts(".both .mention")[:2] == ["GET /x", "new A()"]
    assert "Confidence is low for every flag" in page.text("#findings")


def test_the_map_of_a_subset_criterion_is_read_by_keyboard(project, page):
    project.load_facts(
        straight("p.T:few", "a/A:a:()V") + straight("p.T:more", "a/A:a:()V", "a/A:b:()V")
    )
    page.open()
    Select(page.one("#measure")).select_by_visible_text("nonemptySubSet: calls")
    wait_until(lambda: "not symmetric" in page.text("#meaning"))
    page.one("#map").send_keys(Keys.DOWN, Keys.RIGHT)
    assert page.text("#readout strong") == "Score 0.50 by nonemptySubSet"
    assert page.texts("#readout .name") == ["p.T:few", "p.T:more"]
    page.one("#map").send_keys(Keys.DOWN, Keys.LEFT)
    assert page.text("#readout strong") == "nonemptySubSet does not hold"
    page.one("#map").send_keys(Keys.ENTER)
    page.wait_for_pair()
    assert page.texts(".side:first-child .mention") == ["A.b()"]
    ActionChains(page.driver).send_keys(Keys.ESCAPE).perform()
    ActionChains(page.driver).send_keys(Keys.RIGHT).perform()
    assert page.texts("#readout .name") == ["p.T:more"]


def test_a_criterion_s_pair_shows_only_what_it_compares(project, page):
    helper = "p/T:helper:()V"
    project.load_facts(
        straight("p.T:few", "a/A:a:()V", get("/x"))
        + straight("p.T:more", "a/A:a:()V", "a/A:b:()V", get("/x"), get("/y"))
        + invokes("p.T:more", [1], 9, "a/A:deep:()V", caller=helper)
    )
    page.open()
    shown = {}
    for group in ("calls", "calls of the test method itself", "endpoints"):
        Select(page.one("#measure")).select_by_visible_text(f"nonemptySubSet: {group}")
        wait_until(lambda group=group: page.text("#meaning").lower().startswith(f"{group}:"))
        page.one("#map").send_keys(Keys.DOWN, Keys.RIGHT, Keys.ENTER)
        page.wait_for_pair()
        shown[group] = page.texts(".side .mention")
        ActionChains(page.driver).send_keys(Keys.ESCAPE).perform()
    assert list(shown.values()) == [["A.b()", "A.deep()"], ["A.b()"], ["GET /y"]]


def test_tests_that_share_nothing_are_not_alike_for_what_both_lack(project, page):
    project.load_facts(
        straight("p.T:a", "a/A:a:()V")
        + straight("p.T:b", "a/A:b:()V")
        + straight("p.T:c", get("/"))
    )
    page.open()
    page.one("#map").send_keys(Keys.DOWN)
    for _ in range(2):
        page.one("#map").send_keys(Keys.RIGHT)
        assert page.text("#readout strong") == "Score 0.00 by combined"
    assert {row["distance"] for row in project.rows("distances")} == {1}


def test_a_hover_names_the_pair_whose_score_the_pixel_shows(project, page):
    """There are more rows than pixels, and a test is only like its twin."""
    project.load("".join(f"t{number}\tb{number // 2}\n" for number in range(1500)))
    page.open()
    script = """
        const frame = map.getBoundingClientRect(), context = map.getContext("2d"), found = [];
        for (let y = 100; y < 110; y++) for (let x = 180; x < 230; x++) {
            map.dispatchEvent(new PointerEvent("pointerleave"));
            const isDark = context.getImageData(x, y, 1, 1).data[0] < 128;
            const place = {clientX: Math.round(frame.left) + x, clientY: Math.round(frame.top) + y};
            map.dispatchEvent(new PointerEvent("pointermove", place));
            found.push([isDark, readout.firstChild.textContent]);
        }
        return found;"""
    page.one("#map")
    assert set(map(tuple, page.run(script))) == {
        (True, "Score 1.00 by combined"),
        (False, "Score 0.00 by combined"),
    }


def hover(page):
    ActionChains(page.driver).move_to_element_with_offset(page.one("#map"), -300, 100).perform()
    ActionChains(page.driver).move_by_offset(1, 1).perform()
    return page.texts("#readout .name")


def test_hovering_tells_the_distance_of_the_pair_under_the_pointer(project, suite):
    distances = {
        frozenset((row["test1"], row["test2"])): row["distance"]
        for row in project.rows("distances")
    }
    pairs = []
    for _ in range(3):
        pairs.append(hover(suite))
        score = float(suite.text("#readout strong").split()[1])
        assert score == pytest.approx(1 - distances[frozenset(pairs[-1])], abs=0.0051)
        suite.one("#zoom-in").click()
    assert pairs[0] != pairs[1] != pairs[2]
    suite.one("#zoom-all").click()
    assert hover(suite) == pairs[0]
    ActionChains(suite.driver).click().perform()
    suite.wait_for_pair()
    assert suite.texts("#pair h3 .name") == pairs[0]
    first, second = (set(project.blocks(name)) for name in pairs[0])
    assert set(suite.texts(".side:first-child .mention")) == first - second


def test_clusters_stand_for_tests_past_the_rows(project, page):
    project.load(families(40))
    page.open("--rows=5")
    assert "drawn as 5 clusters" in page.text("#meaning")
    page.one("#map").send_keys(Keys.DOWN)
    assert "within the cluster" in page.text("#readout strong")
    assert page.flags() == expected_flags(project)
    page.one("#find").send_keys("family3", Keys.ENTER)
    names = sorted(name for name in project.tests() if "family3" in name)
    assert page.texts("#readout > div")[-1] == f"Match 2 of {len(names)}: {names[1]}"
    assert page.text("#readout .name").startswith("family3")


def test_the_curves_follow_the_recorded_order_and_not_the_names(project, page):
    for name, blocks, seconds in [("z", "a", 8), ("m", "a b c", 1), ("a", "d", 3)]:
        project.load(f"{name}\t{blocks}\n{name}\tseconds\t{seconds}\n")
    page.open()
    assert page.texts("#milestones tr:first-child > *") == ["50%", "1.0 s", "9.0 s"]
    assert page.texts("#milestones tr:last-child > *") == ["100%", "4.0 s", "12.0 s"]


def test_what_could_not_be_judged_is_listed(project, page):
    name = quote("odd \x1b\xff\n", encoding="latin-1")
    project.load(f"{name}\t\nskipped\ta\nskipped\toutcome\tskipped\n")
    page.open()
    assert not page.one("#failures").is_displayed()
    assert "no compared values" in page.text("#caveats")
    page.one("#unjudged details:last-child summary").click()
    wait_until(lambda: page.texts("#unjudged .name") == ["odd %1B%FF%0A"])
    assert page.text("#savings") == "No test is redundant at this threshold."


@pytest.mark.parametrize("table", ["one\ta\n", "one\t\n", "one\t\none\toutcome\tfailed\n"])
def test_a_suite_of_one_test_has_a_page(project, page, table):
    project.load(table)
    page.open()
    assert page.texts("#tiles .figure")[:3] == ["1", "0", "unknown"]


def lightness(colour):
    levels = (int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5))
    linear = (
        level / 12.92 if level < 0.04 else ((level + 0.055) / 1.055) ** 2.4 for level in levels
    )
    return sum(map(float.__mul__, linear, (0.2126, 0.7152, 0.0722)))


def test_both_themes_have_contrast_and_a_ramp_that_needs_no_hue(suite):
    def colour(name):
        return suite.run(f"return getComputedStyle(document.body).getPropertyValue('--{name}')")

    pictures = set()
    for _ in range(2):
        for ink in ("ink", "quiet", "accent", "second"):
            for ground in ("card", "shade"):
                dark, light = sorted(lightness(colour(name)) for name in (ink, ground))
                assert (light + 0.05) / (dark + 0.05) >= 4.5, (ink, ground)
        ramp = [lightness(stop) for stop in colour("ramp").split()]
        assert ramp in (sorted(ramp), sorted(ramp, reverse=True))
        pictures.add(suite.run("return document.getElementById('map').toDataURL()"))
        suite.one("#theme").send_keys(Keys.ENTER)
    assert len(pictures) == 2
