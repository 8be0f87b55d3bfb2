"""One run whose every opinion is planted, and one real browser that reads its report."""

import csv
import datetime
import io
import random
import re
import shutil
from contextlib import ExitStack
from urllib.parse import urlencode

import pytest

import opinionkit
from opinionkit import Document, Expert, Phrase

MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1><!--{{7*7}}"
THINGS = {"wifi": 0.9, "bed": 0.5, "breakfast": 0.3, "staff": 0.2, "bar": 0.1}
"""With what a complaint costs in stars."""
VERDICTS = {"awful": -1.6, "poor": -1.2, "lovely": 1.5, "fine": 1.1, "最悪": -1.6, "سيئ": -1.6}
TARGETS = {"朝食": "breakfast", "الفطور": "breakfast", "bugs": "bugs"} | {it: it for it in THINGS}


class Planted(Expert):
    needs = "sentences"

    def phrases(self, sentence):
        for clause in re.finditer(r"[^,]+", sentence.text):
            target, verdict = (
                re.compile(rf"(?<![a-z])({'|'.join(it)})(?![a-z])").search(
                    sentence.text, *clause.span()
                )
                for it in (TARGETS, VERDICTS)
            )
            if target and verdict:
                yield Phrase(
                    slice(*verdict.span()),
                    rating=VERDICTS[verdict[0]],
                    target=slice(*target.span()),
                    request="Please" in sentence.text,
                )


def stays():
    """The Dune's beds are worse, and from October every hotel's wifi is."""
    rng = random.Random(5)
    for number in range(600):
        day = datetime.date(2024, 1, 1) + datetime.timedelta(number * 366 // 600)
        hotel = rng.choices(["Alba", "Birch", "Dune"], [5, 4, 3])[0]
        odds = {"wifi": 0.5 if day.month >= 10 else 0.08, "bed": 0.5 if hotel == "Dune" else 0.1}
        stars, text = rng.gauss(4.4, 0.5), []
        for thing, cost in THINGS.items():
            if rng.random() < odds.get(thing, 0.15):
                stars -= 2 * cost
                text.append(f"The {thing} was {rng.choice(['awful', 'poor'])}.")
            elif rng.random() < 0.3:
                text.append(f"The {thing} was {rng.choice(['lovely', 'fine'])}.")
        text += ["Please mend the awful bed, though the staff are lovely."] * (number % 25 == 0)
        text.append(f"We had room {number} by the barrier.")
        stars = min(max(round(stars), 1), 5)
        yield Document(
            f"r{number}",
            " ".join(text),
            stars if number % 40 else None,
            product=hotel,
            date=day if number % 97 else None,
            recommendation=min(2 * stars + rng.choice([-1, 0, 1]), 10),
            language="en",
            metadata={
                "trip": rng.choice(["work", "family", None]),
                "guest": f"g{number}@mail",
                "room": f"room {number % 310}",
            },
        )


def oddities():
    def review(name, text, language="en", hotel="Alba", **fields):
        fields = {"product": hotel, "date": datetime.date(2024, 3, 5), **fields}
        return Document(name, text, 1, language=language, **fields)

    pasted = "The breakfast was awful. I pasted this review under two hotels."
    yield from (review(f"copy{n}", pasted, hotel=it) for n, it in enumerate(["Alba", "Dune"] * 2))
    for day in range(23, 31):
        text = f"We found bugs on day {day}, and the bugs were awful."
        yield review(f"bugs{day}", text, hotel="Birch", date=datetime.date(2024, 12, day))
    yield review("unread", "Kitanda, the bed, kilikuwa awful.", "sw")
    yield review("japanese", "東京都のホテルの朝食は最悪でした。", "ja")
    yield review("arabic", "كان الفطور سيئ في الفندق.", "ar")
    yield review("emoji", "😀😀 𠮷 The café's breakfast was awful.")
    yield review("007", '=1+1 "says" the bar was poor')
    yield review(MARKUP, f"The bar was awful {MARKUP}\u2028", title=MARKUP, topic=MARKUP)
    yield review("__proto__", "The bar was fine \ud83d.", metadata={"__proto__": MARKUP})


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def fit_hotels():
    config = {
        "extends": "none",
        "analysis": {"language": "mul"},
        "labels": {"stars": {"plugin": "rating", "source": "document", "variance": 8}},
        "model": {"bigrams": False},
    }
    reviews = [*stays(), *oddities()]
    return lambda **more: opinionkit.fit(reviews, config, plugins=[Planted], **more)


@pytest.fixture(scope="session")
def hotels(fit_hotels):
    return fit_hotels()


@pytest.fixture(scope="session")
def hotels_report(hotels, tmp_path_factory):
    path = tmp_path_factory.mktemp("hotels") / "report.html"
    hotels.report(path)
    return path


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("No Chromium is on the PATH.")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


CAUGHT_TABLE = """(name) => new Promise((caught) => {
    const real = URL.createObjectURL;
    URL.createObjectURL = (blob) => (caught(blob.text()), "#");
    HTMLAnchorElement.prototype.click = () => {};
    [...document.querySelectorAll("button")].find((it) => it.textContent.includes(name)).click();
    URL.createObjectURL = real;
    delete HTMLAnchorElement.prototype.click;
})"""
SETTLED = """async () => {
    do await new Promise((done) => setTimeout(done, 10));
    while (document.querySelector("[aria-busy]") || window.drawn !== location.hash);
}"""
NOTE_DRAWING = """window.drawn = location.hash;
    addEventListener("hashchange", () => setTimeout(() => (window.drawn = location.hash)))"""


class Reader:
    """Uses a page as a person does. Each step waits until the page has followed the address."""

    def __init__(self, page, path):
        self.page, self.address = page, path.as_uri()

    def go(self, where=(), **state):
        pairs = [*state.items(), *((f"where.{name}", it) for name, it in dict(where).items())]
        self.page.goto(f"{self.address}#{urlencode(pairs, doseq=True)}")
        return self.settle()

    def settle(self):
        self.page.evaluate(SETTLED)
        return self

    def click(self, selector):
        self.page.locator(selector).first.click()
        return self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def control(self, label):
        return self.page.locator(f"label:has(> span:text-is('{label}')) > :is(select, input)")

    def choose(self, label, choice):
        self.control(label).select_option(label=choice)
        return self.settle()

    def chosen(self, label):
        return self.control(label).locator("option:checked").text_content()

    def search(self, words):
        self.control("Search").fill(words)
        return self.press("Enter")

    def text(self, selector):
        return self.page.locator(selector).first.text_content()

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def download(self, name):
        with self.page.expect_download() as saving:
            self.page.locator("button:visible", has_text=name).last.click()
        return saving.value.path()

    def table(self, name):
        """What its button would save. A real download costs a second."""
        text = self.page.evaluate(CAUGHT_TABLE, f"CSV of {name}")
        return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.fixture(scope="module")
def tab(browser):
    """Starting a tab costs more than most tests do, and so does painting every pixel."""
    page = browser.new_page(offline=True, device_scale_factor=0.25)
    page.add_init_script(NOTE_DRAWING)
    return page


@pytest.fixture
def read(tab):
    """Open a report, which must raise no error and ask for nothing but itself."""
    faults, files = [], []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "request": lambda request: request.url in files or faults.append(request.url),
    }

    def opened(path):
        files.append(path.as_uri())
        return Reader(tab, path).go()

    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.emulate_media(media="null", color_scheme="light")
    tab.set_default_timeout(15_000)
    with ExitStack() as stack:
        for event, listener in listeners.items():
            tab.on(event, listener)
            stack.callback(tab.remove_listener, event, listener)
        yield opened
    assert faults == []


@pytest.fixture
def reader(read, hotels_report):
    return read(hotels_report)


@pytest.fixture
def afresh(reader):
    """With no focus, scrolling or open filters left by another test."""
    reader.page.reload()
    return reader.settle()
