"""A program that uses the spaCy component of 0.1.0. It runs in a copy of the folder above."""

import spacy

import opinionkit

TEXT = "The sound is superb. The strap is awful."


def ratings(doc):
    return [sentence._.rating for sentence in doc.sents]


nlp = spacy.blank("en")
nlp.add_pipe("opinionkit")
(doc,) = nlp.pipe([TEXT])
assert [sentence._.polarity for sentence in doc.sents] == ["positive", "negative"]
for sentence in doc.sents:
    assert abs(sentence._.p_positive + sentence._.p_other + sentence._.p_negative - 1) < 1e-4

model = opinionkit.load("runs/paper")
expected = [sentence.rating for sentence in model.predict(TEXT)]
nlp.get_pipe("opinionkit").use(model)
assert ratings(nlp(TEXT)) == expected

nlp = spacy.blank("en")
nlp.add_pipe("opinionkit", config={"model": "runs/paper"})
doc = nlp.make_doc(TEXT)
doc._.stars = 1
assert ratings(nlp(doc)) == [it.rating for it in model.predict(opinionkit.Document("1", TEXT, 1))]
nlp.to_disk("pipeline")
assert ratings(spacy.load("pipeline")(TEXT)) == expected
