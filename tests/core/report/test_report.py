"""The report, in real headless Chromium."""

import codecs
import csv
import io
import random
import re
from pathlib import Path

import pytest

import opinionkit
from opinionkit import Document

FILTERS = [
    {},
    {"where": {"product": "Dune"}},
    {"where": {"product": ["Alba", "Birch"], "trip": "work"}, "since": "2024-03-02"},
    {"where": {"trip": "", "language": "en"}, "since": "2024-08-10", "until": "2024-11-20"},
]
LISTS = {"complaints": "criticised", "praise": "praised", "requests": "requested"}
RELEASED = Path(__file__).parents[2] / "released" / "v0_1_0" / "runs" / "default"


def counts(rows):
    return {row["theme"]: (int(row["reviews"]), int(row["sentences"])) for row in rows}


def assert_lists_agree(reader, summary):
    assert reader.text("#coverage").startswith(f"{summary.reviews:,} reviews")
    for name, field in LISTS.items():
        expected = {it.aspect: (it.reviews, it.sentences) for it in getattr(summary, field)}
        assert not expected or counts(reader.table(name)) == expected


def found(reader):
    return [int(it.replace(",", "")) for it in re.findall(r"[\d,]+", reader.text(".found"))]


def sentences_with(run, word):
    left_out = {"unread", "copy1", "copy2", "copy3"}
    return [it for it in run.sentences() if word in it.text and it.document not in left_out]


# The figures are those of the commands.


@pytest.mark.parametrize("filters", FILTERS, ids=str)
def test_themes_costs_and_rises_are_those_of_summarize(reader, hotels, filters):
    summary = hotels.summarize(top=99, **filters)
    assert_lists_agree(reader.go(**filters), summary)
    rows = reader.table("complaints")
    assert [row["theme"] for row in rows] == [it.aspect for it in summary.criticised]
    for row, expected in zip(rows, summary.criticised, strict=True):
        cost = [float(row[f"stars_lost{end}"]) for end in ("", "_low", "_high")]
        assert cost == pytest.approx([expected.impact.stars, *expected.impact.interval], abs=0.0011)
        shares = [float(it) for it in (row["share_before"], row["share_during"]) if it]
        assert shares == pytest.approx(
            [expected.rise.before, expected.rise.during] if expected.rise else []
        )


@pytest.mark.parametrize("filters", FILTERS[2:], ids=str)
def test_the_chart_is_that_of_track(reader, hotels, filters):
    points = hotels.track(**filters).points
    rows = reader.go(**filters).table("reviews with a negative sentence")
    assert [(row["since"], int(row["reviews"]), int(row["of_reviews"])) for row in rows] == [
        (str(it.start), it.complaints, it.reviews) for it in points
    ]
    assert [float(row["low"]) for row in rows] == [it.complaint_interval[0] for it in points]


@pytest.mark.parametrize(("by", "filters"), [("product", FILTERS[0]), ("trip", FILTERS[1])])
def test_the_matrix_is_that_of_compare(reader, hotels, by, filters):
    expected = hotels.compare(by, **filters)
    rows = reader.go(view="compare", by=by, **filters).table("comparison")
    keys = ("theme", "polarity", "group", "reviews", "difference")
    assert {tuple(row[key] for key in keys) for row in rows} == {
        (row.theme, polarity, it.group, str(it.reviews), it.difference or "")
        for row in expected.themes
        for polarity, cells in (("negative", row.criticised), ("positive", row.praised))
        for it in cells
    }
    scores = [float(it.replace("−", "-")) for it in reader.texts(".totals tr:last-child td")]
    assert scores == pytest.approx([it.net_score.score for it in expected.groups], abs=0.55)


def test_two_products_stand_side_by_side(reader, hotels):
    reader.choose("Product", "Dune").click("#tabs >> text=Compare").choose("Second", "Birch")
    assert reader.texts(".party h3 bdi") == ["Dune", "Birch"]
    assert reader.texts(".party:first-child h4") == ["More complaints about bed"]
    pair = hotels.compare("product", where={"product": ["Dune", "Birch"]})
    marked = {
        (row["theme"], row["group"]) for row in reader.table("side by side") if row["difference"]
    }
    assert marked == {
        (row.theme, it.group)
        for row in pair.themes
        for it in row.criticised + row.praised
        if it.difference
    }


def test_the_alerts_are_the_commands_and_follow_the_filters(reader, hotels):
    expected = {it.name: it.reviews for it in hotels.alerts().alerts}
    assert expected["found bugs"] == 8
    assert {row["name"]: int(row["reviews"]) for row in reader.table("alerts")} == expected
    assert found(reader.click(".banner >> text=bugs")) == [8, 8]
    assert reader.go({"product": "Alba"}).texts(".banner a") == ["wifi"]


def test_the_default_models_report_agrees_too(read, run_folder, sample_run):
    reader = read(run_folder / "report.html").choose("Product", "Clio tablet")
    summary = sample_run.summarize(product="Clio tablet", top=99)
    assert_lists_agree(reader, summary)
    reader.click("#tabs >> text=Sentences")
    for polarity in ("negative", "other", "positive"):
        assert found(reader.choose("Polarity", polarity.title()))[0] == getattr(summary, polarity)


def test_a_report_of_some_reviews_leans_on_the_whole_run(read, hotels, tmp_path):
    hotels.report(tmp_path / "dune.html", product="Dune")
    reader, summary = read(tmp_path / "dune.html"), hotels.summarize(product="Dune")
    assert reader.text("h1") == "Dune"
    costs = [float(row["stars_lost"]) for row in reader.table("complaints")]
    assert costs == pytest.approx([it.impact.stars for it in summary.criticised], abs=0.0011)


def test_many_reviews_lean_on_nothing_and_of_more_a_sample_is_used(
    read, hotels, tmp_path, monkeypatch
):
    for module in ("answers.summary.impact", "report.page"):
        monkeypatch.setattr(f"opinionkit.{module}.ENOUGH_REVIEWS", 50)
        monkeypatch.setattr(f"opinionkit.{module}.MOST_REVIEWS", 150)
    hotels.report(tmp_path / "report.html")
    rows = read(tmp_path / "report.html").go(since="2024-04-01").table("complaints")
    expected = [it.impact.interval[0] for it in hotels.summarize(since="2024-04-01").criticised]
    assert [float(row["stars_lost_low"]) for row in rows] == pytest.approx(expected, abs=0.0011)


def test_repeats_and_unread_reviews_are_left_out_and_said_to_be(reader):
    assert "repeating another word for word: 3 reviews" in reader.text("#notes")
    assert "model does not read: 1 review" in reader.text("#notes")
    assert found(reader.go(view="sentences", words="pasted")) == [1, 1]
    assert [row["document"] for row in reader.choose("Product", "Dune").table("sentences")] == [
        "copy1"
    ]


@pytest.mark.usefixtures("afresh")
def test_the_first_screen_says_what_to_fix_first(reader, hotels):
    first = hotels.summarize().criticised[0]
    assert f"Start with wifi. Without the complaints in {first.reviews} reviews" in reader.text(
        ".lead"
    )
    row = reader.page.locator(".fix tbody tr").first
    assert row.bounding_box()["y"] < 600
    assert f"{first.impact.stars:.2f}★" in row.text_content()
    assert "The wifi was awful." in row.text_content()
    assert reader.texts(".fix tr:has(.rising) .name") == ["Wifi", "Bugs"]


def test_every_count_leads_to_its_sentences(reader):
    for view, selector in (
        ("", ".fix .count a"),
        ("", ".requests .count a"),
        ("compare", "td small"),
    ):
        reader.go({"trip": "work"}, view=view)
        promised = int(reader.text(selector).split()[0])
        assert found(reader.click(selector))[1] == promised
    promised = int(reader.text(".ranking .count"))
    assert found(reader.click(".ranking li a"))[1] == promised


# One state, in the address.


def test_words_and_polarity_combine(reader, hotels):
    about = sentences_with(hotels, "wifi")
    negative = [it for it in about if it.polarity == "negative"]
    assert 0 < len(negative) < len(about)
    reader.click("#tabs >> text=Sentences").search("WiFi")
    assert found(reader)[0] == len(about)
    assert found(reader.choose("Polarity", "Negative"))[0] == len(negative)
    assert set(reader.texts(".sentences mark")) == {"wifi"}
    assert reader.click("#tabs >> text=Overview").texts(".fix .name") == ["Wifi"]


def test_a_theme_stays_when_the_product_changes(reader, hotels):
    reader.choose("Product", "Alba").click(".fix .name >> text=Bed").choose("Product", "Dune")
    assert reader.text(".sentences h2") == "Complaints about bed"
    assert found(reader)[1] == hotels.about("bed", product="Dune").criticised.reviews
    assert all("Dune" in it for it in reader.texts(".sentences .source"))


def test_chips_take_their_filters_off(reader, hotels):
    reader.choose("Stars", "1 or 2 stars").choose("Period", "Latest 90 days").choose("Theme", "Bed")
    low = hotels.about("bed", where={"rating": [1, 2]}, since="2024-10-03")
    assert reader.text("#coverage").startswith(f"{low.reviews} of ")
    assert reader.texts(".chip bdi") == ["from 3 Oct 2024", "1–2", "bed"]
    assert reader.click(".chip >> text=Stars").chosen("Stars") == "All"
    assert reader.click("text=Clear all").texts(".chip") == []


def test_back_and_forward_bring_the_controls_and_the_data_together(reader):
    def seen():
        return reader.chosen("Product"), reader.control("Search").input_value(), reader.text("body")

    views = [seen()]
    for step in (
        lambda: reader.choose("Product", "Dune"),
        lambda: reader.search("bed"),
        lambda: reader.click(".fix .name a"),
    ):
        step()
        views.append(seen())
    assert len(set(views)) == 4
    for move, expected in [("go_back", it) for it in views[-2::-1]] + [("go_forward", views[1])]:
        getattr(reader.page, move)()
        reader.settle()
        assert seen() == expected


def test_a_reload_and_a_change_to_dark_keep_the_view(reader):
    def seen():
        return (
            reader.page.inner_text("body"),
            reader.chosen("Product"),
            reader.text("[aria-current].sentence"),
        )

    reader.choose("Product", "Birch").click(".fix .name a").click(".words a")
    before, light = seen(), reader.page.evaluate("getComputedStyle(document.body).color")
    reader.page.emulate_media(color_scheme="dark")
    assert reader.page.evaluate("getComputedStyle(document.body).color") != light
    assert seen() == before
    reader.page.reload()
    reader.settle()
    assert seen() == before


def test_back_returns_to_the_place_that_was_left(reader):
    link = reader.page.locator(".requests .count a")
    link.scroll_into_view_if_needed()
    place = reader.page.evaluate("scrollY")
    assert reader.click(".requests .count a").page.evaluate("scrollY") == 0 < place
    reader.page.go_back()
    assert reader.settle().page.evaluate("scrollY") == place
    assert reader.page.evaluate("document.activeElement.closest('.requests')")


@pytest.mark.usefixtures("afresh")
def test_among_hundreds_of_values_one_is_typed(reader):
    reader.click(".toggle").control("Room").fill("ROOM 77")
    assert reader.press("Enter").texts(".chip bdi") == ["room 77"]
    assert reader.text("#coverage").startswith("2 reviews")


def test_no_walk_through_the_links_and_menus_breaks_the_page(reader):
    walk = """async (draws) => {
        for (const [step, draw] of draws.entries()) {
            const within = document.querySelector("dialog[open]") ?? document;
            const all = within.querySelectorAll(step % 4 || within.open ? "a" : "select");
            const chosen = all[draw % all.length];
            if (chosen.options) chosen.selectedIndex = draw % chosen.options.length;
            chosen.options ? chosen.onchange({target: chosen}) : chosen.click();
            if (step % 10 === 0) location.hash = `view=${["compare", "sentences", ""][draw % 3]}`;
            for (const _ of [1, 2]) await new Promise((done) => setTimeout(done));
            const drawn = document.querySelector("main").innerHTML;
            if (/NaN|undefined|Infinity|\\[object/.test(drawn)) return location.hash;
        }
    }"""
    assert reader.page.evaluate(walk, random.Random(1).choices(range(10_000), k=30)) is None


def test_an_address_that_was_mangled_or_is_outdated_still_opens(reader):
    assert "Start with" in reader.go(view="?", since="soon", stars="9", polarity="x").text(".lead")
    reader.go({"gone": "1"}, theme="sauna", review="nobody")
    assert "does not hold the review nobody" in reader.text("dialog")
    assert reader.press("Escape").text("#view h2") == "Nothing matches these filters"
    assert "Start with" in reader.click("text=Show all the reviews").text(".lead")


def test_a_period_of_the_chart_leads_to_its_sentences(reader, hotels):
    reader.click(".fix .name a")
    assert "(Q4 2024)" in reader.text(".summary .lead")
    reader.click(".period:has-text('Nov 2024')")
    assert reader.texts(".chip bdi")[0] == "Nov 2024"
    month = hotels.about("wifi", since="2024-11", until="2024-11")
    assert found(reader) == [month.criticised.sentences, month.criticised.reviews]


def test_two_reviews_against_two_make_no_rise(read, hotels, tmp_path):
    hotels.report(tmp_path / "few.html", since="2024-09-28", until="2024-10-03")
    assert set(read(tmp_path / "few.html").texts(".trend")) == {"No clear rise"}


# Sentences and reviews.


def test_search_finds_whole_words_in_any_script(reader):
    expected = {
        "barr*": {"barr"},
        '"room 7"': {"room 7"},
        "CAFE’S": {"café's"},
        "朝食": {"朝食"},
        "ホテル": {"ホテル"},
        "ホテ": set(),
        "الفطور": {"الفطور"},
        "(7*7": set(),
        "bar": {"bar"},
    }
    marked = {it: {*reader.go(view="sentences", words=it).texts("mark")} for it in expected}
    assert marked == expected
    assert not any("barrier" in row["text"] for row in reader.table("sentences"))


@pytest.mark.parametrize(
    ("review", "language", "direction", "marks"),
    [
        ("japanese", "ja", "ltr", ["朝食", "最悪"]),
        ("arabic", "ar", "rtl", ["الفطور", "سيئ"]),
        ("emoji", "en", "ltr", ["breakfast", "awful"]),
    ],
)
def test_every_script_shows_properly(reader, review, language, direction, marks):
    reader.go({"language": language}, review=review)
    assert reader.texts(".review :is(.target, .said)") == marks
    script = "(it) => [it.lang, getComputedStyle(it).direction]"
    for selector in (".review", ".words"):
        assert reader.page.eval_on_selector(selector, script) == [language, direction]
    assert "Japanese" in reader.control("Language").text_content()


def test_a_quote_opens_its_review_and_says_why_in_plain_words(reader, hotels):
    quoted = reader.text(".fix .words")
    reader.click(".fix .words a")
    name, index = re.search(r"review=(\w+)&sentence=(\d+)", reader.page.url).groups()
    [expected] = hotels.explain(name, int(index))
    assert quoted == expected.sentence.text
    review = next(it.text for it in hotels.documents if it.id == name)
    assert reader.text(".review") == review
    why = reader.text(".why")
    assert "A complaint about wifi: “wifi”, “awful”" in why
    assert "That comes mostly from the expert 'planted'." in why
    sureness = int(re.search(r"about (\d+)% sure", why)[1])
    assert sureness == pytest.approx(100 * expected.sentence.p_negative, abs=5)
    assert not re.search(r"\w:\w", why)
    parts = [float(it.replace("−", "-")) for it in reader.texts(".pulls b")]
    assert sum(parts) == pytest.approx(expected.sentence.rating, abs=0.051)
    assert "We had room" in reader.click(".sentence:last-of-type").text(".sentence[aria-current]")
    assert "complaint" not in reader.text(".why")
    reader.page.go_back()
    assert reader.settle().page.is_hidden("dialog")


def test_what_a_theme_names_is_words(read, fit, tmp_path):
    def nouns(sentence):
        return [opinionkit.Phrase(sentence, rating=-1, target=slice(0, sentence.text.index(" ")))]

    names = ["room", "room-", "rooms", "room(642447"] * 3
    reviews = [Document(str(n), f"{it} is bad", 1 + n % 5) for n, it in enumerate(names)]
    (tmp_path / "themes.toml").write_text('[lodging]\nexamples = ["room", "room(642447"]')
    config = {"extends": "none", "labels": {"stars": {"plugin": "rating", "source": "document"}}}
    run = opinionkit.fit(reviews, config, plugins=[nouns], themes=tmp_path / "themes.toml")
    run.report(tmp_path / "report.html")
    assert read(tmp_path / "report.html").texts(".names a") == ["room"]


def test_markup_in_any_field_stays_text(read, hotels, markup, tmp_path):
    hotels.report(tmp_path / "report.html", where={"topic": [markup, ""]})
    reader = read(tmp_path / "report.html").go({"topic": markup}, words="bar", review=markup)
    assert reader.text("dialog h2") == markup
    assert markup in reader.text(".review")
    assert markup in reader.text("h1")
    assert (
        reader.go({"__proto__": markup}, view="compare", by="__proto__").text("thead th") == markup
    )
    assert reader.page.locator("img").count() == 0
    assert reader.page.evaluate("window.ran") is None


def test_a_column_that_names_the_guests_is_not_passed_on(reader):
    assert "are not in this page: guest." in reader.text("#notes")
    assert "@mail" not in reader.go(review="r1").text("body")


# Taking it away.


def test_text_stays_text_in_a_table(reader):
    saved = reader.go(view="sentences", words="says").download("CSV of sentences")
    assert saved.read_bytes().startswith(codecs.BOM_UTF8)
    [row] = csv.DictReader(saved.read_text("utf-8-sig").splitlines())
    assert (row["document"], row["text"]) == ("007", """'=1+1 "says" the bar was poor""")
    assert float(row["rating"]) < 0


def test_corrections_outlive_a_reload_and_teach_the_next_run(reader, fit_hotels, tmp_path):
    for review, polarity in (("007", "Other"), ("japanese", "Positive"), ("r1", "Other")):
        reader.go(review=review).click(f".why button:text-is('{polarity}')")
    reader.click(".why [aria-pressed=true]").page.reload()
    sheet = tmp_path / "labels.csv"
    sheet.write_bytes(reader.settle().download("Save 2 corrections").read_bytes())
    reader.page.evaluate("localStorage.clear()")
    results = {it.document: it.polarity for it in fit_hotels(labels=sheet).sentences()}
    assert (results["007"], results["japanese"]) == ("other", "positive")


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({}, "What to fix first"),
        ({"view": "compare"}, "Side by side"),
        ({"view": "sentences", "theme": "bed", "polarity": "negative"}, "Complaints about bed"),
    ],
)
def test_paper_shows_the_view_with_its_filters_and_no_controls(reader, state, expected):
    pypdf = pytest.importorskip("pypdf")
    reader.go({"trip": "work"}, **state).page.emulate_media(color_scheme="dark")
    pages = pypdf.PdfReader(io.BytesIO(reader.page.pdf(format="A4"))).pages
    text = " ".join(" ".join(it.extract_text() for it in pages).replace("ﬁ", "fi").split())
    assert all(it in text for it in (expected, "Trip: work", "How to read this"))
    assert not any(it in text for it in ("CSV", "Search", "Print"))
    assert len(pages) <= 2
    reader.page.emulate_media(media="print")
    reader.page.set_viewport_size({"width": 700, "height": 1000})
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= 700
    assert (
        reader.page.evaluate("getComputedStyle(document.body).backgroundColor")
        == "rgb(255, 255, 255)"
    )


# For everybody.

STATES = [
    {},
    {"view": "compare", "where": {"trip": "work"}},
    {"view": "sentences", "theme": "wifi", "polarity": "negative", "words": "wifi"},
    {"review": "r25"},
]


@pytest.mark.usefixtures("afresh")
def test_the_keyboard_alone_does_everything_and_keeps_its_place(reader):
    def focused():
        return reader.page.evaluate("document.activeElement.textContent")

    def tab_to(selector):
        for _ in range(80):
            if reader.page.evaluate("(it) => document.activeElement.matches(it)", selector):
                return reader
            reader.page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {selector}")

    assert tab_to(".common select").press("ArrowDown").press("ArrowDown").text("h1") == "Birch"
    tab_to(".fix .name a").press("Enter")
    assert focused() == "Complaints about wifi"
    tab_to(".period").press("End", "ArrowLeft")
    assert focused().startswith("Nov 2024")
    tab_to(".words a")
    sentence = focused()
    for key, inside in (("Enter", True), ("Escape", False)):
        reader.press(key)
        assert (focused(), reader.page.is_visible("dialog")) == (sentence, inside)
    reader.page.locator(".chip").last.focus()
    reader.press("Enter")
    assert reader.page.evaluate("document.activeElement.tagName") != "BODY"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
@pytest.mark.usefixtures("afresh")
def test_every_view_fits_and_passes_the_accessibility_checker(reader, width, scheme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    reader.page.set_viewport_size({"width": width, "height": 740})
    reader.page.emulate_media(color_scheme=scheme)
    reader.click(".toggle").page.evaluate(axe.axe_script)
    for state in STATES:
        page = reader.go(**state).page
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.eval_on_selector("dialog", "(it) => it.scrollWidth <= it.clientWidth")
        check = "axe.run({resultTypes: ['violations']}).then((it) => it.violations)"
        assert [(it["id"], it["nodes"][0]["html"]) for it in page.evaluate(check)] == []


def test_colour_is_never_the_only_signal(reader):
    reader.go(view="sentences", words="mend")
    line = "(it) => getComputedStyle(it).textDecorationStyle"
    styles = {reader.page.eval_on_selector(f".said.{it}", line) for it in ("negative", "positive")}
    assert len(styles) == 2


# Runs that are bare, old or large.


def test_a_run_without_dates_or_products_says_what_is_missing(read, bare_folder):
    reader = read(bare_folder / "report.html")
    assert reader.texts(".fix .name") == ["Battery"]
    assert "No review has a date" in reader.text("#notes")
    assert "no product" in reader.go(view="compare").text("#view")


def test_a_run_of_the_first_release_gives_a_working_page(read, tmp_path):
    run = opinionkit.load_run(RELEASED)
    run.report(tmp_path / "report.html")
    reader = read(tmp_path / "report.html")
    assert_lists_agree(reader, run.summarize(top=999))
    assert "A complaint about" in reader.click(".fix .words a").text(".why")
    assert reader.texts("[aria-current].sentence .target")


def test_where_the_text_is_a_sample_every_count_stays_exact(
    read, hotels, hotels_report, tmp_path, monkeypatch
):
    limit = hotels_report.stat().st_size - 3000
    monkeypatch.setattr("opinionkit.report.texts.BLOCK_CHARACTERS", 20_000)
    monkeypatch.setattr("opinionkit.report.page.MAX_BYTES", limit)
    hotels.report(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size <= limit
    reader = read(tmp_path / "report.html")
    assert re.search(r"random sample: that of [1-4]\d\d of 618 reviews", reader.text("#notes"))
    assert_lists_agree(reader.go(**FILTERS[2]), hotels.summarize(top=99, **FILTERS[2]))
    assert "This page has the text of" in reader.click(".fix .name a").text(".found")
    assert found(reader.go(view="sentences", alert="found bugs")) == [8, 8]
    assert "only those are counted" in reader.search("wifi").text("#caveats")


def test_where_the_reviews_are_a_sample_the_totals_stay_exact(read, hotels, tmp_path, monkeypatch):
    monkeypatch.setattr("opinionkit.report.facts.MOST_REVIEWS", 300)
    hotels.report(tmp_path / "report.html")
    reader = read(tmp_path / "report.html")
    assert "sample of 300 of 618 reviews" in reader.text("#caveats")
    assert_lists_agree(reader, hotels.summarize(top=99))
    estimate = re.match(r"≈(\d+) reviews", reader.choose("Product", "Alba").text("#coverage"))
    assert int(estimate[1]) == pytest.approx(hotels.summarize(product="Alba").reviews, rel=0.2)


def test_a_damaged_file_says_so(tab, hotels_report, tmp_path):
    damaged = re.sub(r'(octet-stream">.{40}).{40}', r"\1", hotels_report.read_text("utf-8"))
    (tmp_path / "report.html").write_text(damaged, "utf-8")
    tab.goto((tmp_path / "report.html").as_uri())
    assert "cannot be shown" in tab.text_content("#view .note")


def test_a_report_of_only_unread_reviews_says_so(read, hotels, tmp_path):
    hotels.report(tmp_path / "report.html", where={"language": "sw"})
    assert "model does not read: 1 review" in read(tmp_path / "report.html").text("#notes")


# The command.


def test_the_command_writes_the_runs_report_again(cli, planted_folder, tmp_path):
    assert cli("report", planted_folder, "--output", tmp_path / "again.html").returncode == 0
    assert (tmp_path / "again.html").read_bytes() == (planted_folder / "report.html").read_bytes()


def test_a_file_that_is_no_report_is_never_replaced(cli, planted_folder, tmp_path):
    (tmp_path / "reviews.csv").write_text("mine")
    assert cli("report", planted_folder, "--output", tmp_path / "reviews.csv").returncode == 1
    assert (tmp_path / "reviews.csv").read_text() == "mine"
