"""What is new or rising in the latest reviews. All reviews here are model-written."""

import datetime
import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import opinionkit
from opinionkit import Document
from opinionkit.answers.alerts import scan
from opinionkit.answers.alerts.alert import alerts
from opinionkit.answers.alerts.complaints import Complaints, Said
from opinionkit.answers.alerts.scan import Candidates, evidence, standouts
from opinionkit.api.run import scope_of
from opinionkit.engine.filing import Filer

BUGS = [
    "Woke up covered in itchy bites and found bed bugs in the mattress.",
    "There were bedbugs in our room.",
    "My daughter was bitten all night by little brown bugs.",
    "Tiny insects were crawling over the pillow.",
    "The bed is infested with bugs.",
    "My doctor says that these welts are bed bug bites.",
    "We found a live bug behind the headboard.",
    "Do not stay here unless you like bed bugs.",
]
THINGS = ["breakfast", "pool", "shower", "view", "carpet", "wifi", "parking", "coffee", "staff"]
START = datetime.date(2024, 1, 1)


def stays(numbers, awful=THINGS):
    for n in numbers:
        pick = random.Random(n).choice
        good = f"The {pick(THINGS)} was {pick(['lovely', 'excellent', 'great'])}."
        bad = f" The {pick(awful)} was {pick(['awful', 'poor', 'terrible', 'disappointing'])}."
        text = f"We had room {n}. {good}{bad * (n % 2)}"
        day = START + datetime.timedelta(n // 10)
        yield Document(str(n), text, 5 - 3 * (n % 2), product=f"Inn {n % 3}", date=day)


def bugs():
    day = START + datetime.timedelta(118)
    return [Document(f"bug{n}", it, 1, product="Inn 1", date=day) for n, it in enumerate(BUGS)]


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alerts") / "run"
    opinionkit.fit(list(stays(range(1000))), "fast", out=folder)
    return folder


@pytest.fixture(scope="module")
def infested(earlier):
    folder = shutil.copytree(earlier, earlier.with_name("infested"))
    opinionkit.load_run(folder).add([*stays(range(1000, 1200)), *bugs()])
    return folder


def test_a_complaint_in_many_wordings_comes_first_with_its_evidence(infested):
    found = opinionkit.load_run(infested).alerts()

    [alert] = found.alerts
    assert (found.added, found.latest, found.earlier) == (True, 208, 1000)
    assert (alert.name, alert.kind, alert.earlier_reviews) == ("bed bugs", "new", 0)
    assert 6 <= alert.reviews == len(alert.documents) == alert.products["Inn 1"]
    assert all(it.startswith("bug") for it in alert.documents)
    assert len({it.document for it in alert.examples}) == 3
    assert all(it.text == BUGS[int(it.document[3:])] for it in alert.examples)
    assert alert.examples[0].text[slice(*alert.examples[0].span)].startswith("bug")
    assert found.to_frame()["name"].tolist() == ["bed bugs"]


def test_the_command_gives_an_exit_status_only_on_request(cli, infested, earlier):
    plain, asked = cli("alerts", infested), cli("alerts", infested, "--json", "--exit-code")
    quiet = cli("alerts", earlier, "--exit-code")

    assert (plain.returncode, asked.returncode, quiet.returncode) == (0, 3, 0)
    assert "1. bed bugs  new:" in plain.stdout
    assert json.loads(asked.stdout)["alerts"][0]["name"] == "bed bugs"
    assert quiet.stdout.startswith("Nothing new or rising in the 400 latest reviews")


def test_the_filters_choose_the_reviews_and_since_says_which_are_the_latest(infested):
    run = opinionkit.load_run(infested)

    since = run.alerts(since="2024-04-25")

    assert (since.added, since.latest, since.earlier) == (False, 58, 1150)
    assert since.alerts[0].name == "bed bugs"
    assert run.alerts(product="Inn 2").alerts == []
    assert run.alerts(since="2024-04-01", until="2024-04-20").alerts == []
    assert "0 latest, and 1,208 earlier" in run.alerts(since="2030").notes[0]
    assert run.alerts(until="2024-03-01").latest == 300


def test_a_plain_run_finds_it_by_the_dates():
    found = opinionkit.fit([*stays(range(700, 1200)), *bugs()], "fast").alerts()

    assert (found.added, found.alerts[0].name) == (False, "bed bugs")


def test_with_no_meanings_the_shared_words_find_it(infested):
    scope = scope_of(opinionkit.load_run(infested))

    assert "bugs" in alerts(scope, Filer({}, scope.tables.language)).alerts[0].name


def test_a_word_counts_as_one_with_or_without_its_space(earlier):
    texts = ["Awful bedbugs.", "Bed bugs again.", "Bugs in the bed.", "A bed bug bit me."]
    said = [Said(n, n, -1, text, "") for n, text in enumerate([*texts, *["Dreadful."] * 20])]
    filer = Filer({}, scope_of(opinionkit.load_run(earlier)).tables.language)

    words, members = Complaints(said, len(said), filer).words()

    assert members[[words.index("bedbugs")]].indices.tolist() == [0, 1, 3]


def test_an_old_complaint_that_grows_is_rising_and_hides_no_other(earlier, tmp_path):
    run = opinionkit.load_run(shutil.copytree(earlier, tmp_path / "run"))
    run.add([*stays(range(1000, 1200), [*THINGS, *["wifi"] * 12]), *bugs()])

    first, second = run.alerts().alerts

    assert (first.name, second.kind) == ("bed bugs", "rising")
    assert all("wifi" in it.text for it in second.examples)


def test_only_so_many_of_the_latest_are_searched(infested, monkeypatch):
    monkeypatch.setattr("opinionkit.answers.alerts.latest._MOST_LATEST", 100)

    found = opinionkit.load_run(infested).alerts()

    assert (found.latest, found.alerts[0].name) == (100, "bed bugs")
    assert "Only 100 of the latest" in found.notes[0]


@pytest.mark.parametrize(
    ("change", "count", "note"),
    [
        ({"date": None}, 40, "no date tells the latest"),
        ({"date": START}, 40, "too few reviews"),
        ({}, 15, "too few reviews"),
        ({"text": "Lovely!", "rating": 5}, 100, ""),
    ],
)
def test_with_little_to_go_on_there_is_no_alert_and_a_note(change, count, note):
    found = opinionkit.fit([replace(it, **change) for it in stays(range(count))], "fast").alerts()

    assert found.alerts == []
    assert note in " ".join(found.notes)


def test_the_evidence_is_the_likelihood_ratio():
    chance = np.random.default_rng(0)
    members = chance.random((3, 40)) * (chance.random((3, 40)) < 0.5)
    late, strata = np.arange(40) < 10, np.arange(40) // 7 % 2
    before = np.array([late[strata == it].mean() for it in strata])
    risen = 4 * before / (4 * before + 1 - before)
    ratios = np.where(late, risen / before, (1 - risen) / (1 - before))

    found = evidence(Candidates(sparse.csr_array(members), strata, 4, 0.05), late[:, None])

    assert found[:, 0] == pytest.approx(np.log(members * ratios + 1 - members).sum(axis=1), 1e-4)


def test_chance_passes_as_often_as_the_level_says(monkeypatch):
    monkeypatch.setattr(scan, "_ROUNDS", 1)
    chance, alarms = np.random.default_rng(0), 0
    for _ in range(300):
        members = sparse.csr_array(chance.random((30, 100)) * (chance.random((30, 100)) < 0.1))
        family = Candidates(members, np.arange(100) % 2, 10, 0.1)
        alarms += any(True for _ in standouts([family], [10, 20]))

    assert 15 <= alarms <= 45
