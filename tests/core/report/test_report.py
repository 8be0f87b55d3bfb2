"""The report, in real headless Chromium."""

import datetime
import shutil
from contextlib import contextmanager

import pytest

import opinionkit
from opinionkit import Document

MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1><!--{{7*7}}"


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("No Chromium is on the PATH.")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def opened(browser, path, **settings):
    """The page, which must raise no error and ask for nothing but itself."""
    page = browser.new_page(offline=True, **settings)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert (errors, requests) == ([], [path.as_uri()])


@pytest.fixture
def page(browser, planted_folder):
    with opened(browser, planted_folder / "report.html") as page:
        yield page


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_products_complaints_when_they_grew_and_their_sentences(page):
    assert texts(page, "#figures b")[0] == "240"
    page.click("#groups button:text('Slate')")
    assert page.text_content("h1") == "Slate tablet"
    assert texts(page, ".aspect b") == ["battery", "36", "speakers", "12"]
    assert "Grew from 2024-Q3 to 2024-Q4: 60% of reviews, against 0%" in page.inner_text("#detail")
    assert "The battery is terrible." in texts(page, "#detail .sentence")
    drawn = "Chart.getChart(document.querySelector('#detail canvas')).data.datasets[0].data"
    assert [point["y"] for point in page.evaluate(drawn)] == [0, 0, 0.6, 0.6]
    assert "battery: complaints 0% → 60%" in page.inner_text("#trend")
    page.click("text=Read these reviews")
    assert page.text_content("#found") == "36 reviews found."
    page.click("[data-list=praised]")
    assert texts(page, ".aspect b") == ["screen", "84"]
    page.click("[data-list=hidden]")
    assert "12 of 84 positive reviews" in page.inner_text("#detail")


def test_search_and_filters_narrow_the_reviews(page):
    page.fill("#search", "LID terrible")
    assert page.text_content("#found") == "24 reviews found."
    assert len(texts(page, ".review")) == 20
    page.click("#more")
    assert len(texts(page, ".review")) == 24
    assert set(texts(page, ".review mark")) == {"lid", "terrible"}
    page.fill("#search", "")
    page.select_option("#stars", "12")
    page.select_option("#order", "oldest")
    assert page.text_content("#found") == "60 reviews found."
    assert "2024-01-01" in texts(page, ".review")[0]
    page.select_option("#aspect", "screen")
    assert page.text_content("#found") == "0 reviews found."


def test_a_sentence_opens_its_explanation_by_mouse_or_keyboard(page, planted):
    [expected] = planted.explain("k12-1")
    page.fill("#search", "k12-1")
    page.click(".review .sentence")
    assert page.text_content("dialog blockquote") == "The lid is terrible."
    *parts, rating = (float(text.replace("−", "-")) for text in texts(page, ".parts .toned"))
    assert sum(parts) == pytest.approx(rating)
    assert rating == pytest.approx(expected.sentence.rating, abs=0.011)
    assert "“terrible”" in page.inner_text("dialog")
    assert expected.reason in page.inner_text("dialog")
    page.keyboard.press("Escape")
    assert page.is_hidden("dialog")
    page.press(".review .sentence", "Enter")
    assert page.is_visible("dialog")


def test_polarity_shows_without_colour(page):
    line = "(element) => getComputedStyle(element).textDecoration.replace(/ ?rgb.*/, '')"
    polarities = ("positive", "negative", "other")
    assert len({page.eval_on_selector(f".sentence.{p}:not(li *)", line) for p in polarities}) == 3


def test_a_phone_needs_no_sideways_scrolling(browser, run_folder):
    phone = {"viewport": {"width": 340, "height": 640}, "color_scheme": "dark"}
    with opened(browser, run_folder / "report.html", **phone) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
        page.click(".review .sentence")
        assert page.eval_on_selector("dialog", "(box) => box.scrollWidth <= box.clientWidth")


def test_markup_in_any_field_stays_text(browser, tmp_path):
    text = f"😀 The battery is terrible {MARKUP}\u2028"
    fields = {"title": MARKUP, "product": MARKUP, "topic": MARKUP}
    run = opinionkit.fit(
        [
            Document(MARKUP, text, 1, date=datetime.date(2024, 1, 1), **fields),
            Document("__proto__", "The screen is great \ud83d.", 5, product="__proto__"),
        ]
    )
    for product in (None, MARKUP):
        run.report(tmp_path / "report.html", product=product)
        with opened(browser, tmp_path / "report.html") as page:
            assert page.text_content("#detail mark") == "battery"
            assert page.text_content(".review h3") == MARKUP
            assert "".join(texts(page, ".review:first-child p")).endswith("<!--{{7*7}}")
            page.click(".review .sentence")
            assert texts(page, "dialog bdi").count(MARKUP) == 2
            assert page.title().startswith(product or "Opinion")
            assert page.locator("img").count() == 0
            assert page.evaluate("window.ran") is None


def test_a_run_without_dates_or_products_says_what_is_missing(browser, bare_folder):
    with opened(browser, bare_folder / "report.html") as page:
        assert texts(page, ".aspect b") == ["battery", "2"]
        assert "No review has a date" in page.inner_text("#notes")
        assert "No review has a product" in page.inner_text("#notes")
        assert "no dates" in page.inner_text("#trend")
        assert page.is_hidden("#view")


def test_a_large_run_is_sampled_and_says_so_but_counts_everything(
    browser, planted, planted_folder, tmp_path, monkeypatch
):
    limit = (planted_folder / "report.html").stat().st_size - 20_000
    monkeypatch.setattr("opinionkit.report.page.MAX_BYTES", limit)
    planted.report(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size <= limit
    with opened(browser, tmp_path / "report.html") as page:
        assert "the text in it is a sample" in page.inner_text("#notes")
        assert "holds a sample of the 240 reviews" in page.inner_text("#found")
        assert texts(page, ".aspect b")[:2] == ["battery", "36"]
        assert "The battery is terrible." in texts(page, "#detail .sentence")


def test_the_command_writes_the_runs_report_again(cli, planted_folder, tmp_path):
    assert cli("report", planted_folder, "--output", tmp_path / "again.html").returncode == 0
    assert (tmp_path / "again.html").read_bytes() == (planted_folder / "report.html").read_bytes()


def test_a_products_report_explains_sentences_that_the_run_left_out(
    cli, planted, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr("opinionkit.report.page.MAX_BYTES", 1)
        planted.save(tmp_path / "run")
    assert "report-Kettle.html" in cli("report", tmp_path / "run", "--product", "Kettle").stdout
    planted.report(tmp_path / "direct.html", product="Kettle")
    written = (tmp_path / "run" / "report-Kettle.html").read_bytes()
    assert written == (tmp_path / "direct.html").read_bytes()


def test_a_file_that_is_no_report_is_never_replaced(cli, planted_folder, tmp_path):
    (tmp_path / "reviews.csv").write_text("mine")
    assert cli("report", planted_folder, "--output", tmp_path / "reviews.csv").returncode == 1
    assert (tmp_path / "reviews.csv").read_text() == "mine"
