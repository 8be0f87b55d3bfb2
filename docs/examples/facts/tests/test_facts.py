from opinionkit.testing import check_plugin, consult

from opinionkit_facts import FactsExpert


def test_conforms():
    check_plugin(FactsExpert)


def test_finds_facts_and_abstains_on_opinions():
    texts = ["It runs on two batteries.", "It is flimsy.", "I love it.", "It did not fit."]
    verdicts = [finding.verdict for finding in consult(FactsExpert, texts)]
    assert verdicts == ["other", None, None, None]
