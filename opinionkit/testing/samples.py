"""Model-written text to check plugins on: ordinary reviews, and what breaks careless code."""

from opinionkit_corpora import Document, SentenceSpan

_RATED = (
    (5, "I love this kettle! It boils very fast and the handle feels great. Highly recommended :)"),
    (5, "A wonderful book. The plot is very good and the ending is perfect. I would buy it again."),
    (5, "BEST HEADPHONES EVER!!! The sound is very good 😍 Worth every penny of the $49.99."),
    (4, "Pros: light, bright screen, good battery\nCons: slow charger\nThe screen is very good."),
    (
        4,
        "Not bad at all. My son uses it every day, and it works well. I wish it were cheaper.",
    ),
    (4, "The acting is good, although the second half drags. The sound is very good. 8/10 👍"),
    (
        3,
        "It arrived on Tuesday in a brown box. It is okay, I suppose. Does anyone have the manual?",
    ),
    (3, "The screen is good but the battery is poor. I wish it had a stand. It might improve."),
    (3, "This is the second book in the series. Some chapters are good. Others are rather dull."),
    (2, "I wanted to like it, but the sound is not good. The battery is poor. I sent it back."),
    (2, "Sooo slow... It doesn't work with my phone :( Support never answered. The sound is bad."),
    (2, "The plot is bad and far too long. I expected better. Hardly worth the price."),
    (1, "It stopped working after two weeks. Terrible quality! I asked for a refund. Do not buy."),
    (1, "What a waste of money 😡 The battery is poor and the case broke. I returned it."),
    (1, "Oh great, another update that deletes my files. The worst app I have ever used. Avoid."),
)
REVIEWS = (
    *(Document(f"sample-{n}", text, stars) for n, (stars, text) in enumerate(_RATED, 1)),
    Document("sample-unrated", "No stars came with this one. The sound is very good."),
)

_ODD = (
    "",
    " \t\n ",
    "!",
    "a",
    "not",
    "very",
    "good",
    "... ?! --- ***",
    "12345 6.78 1e999 -0 9/0",
    "👍🏽 👨‍👩‍👧 ❤️",
    "质量很好，但是太贵了。 ممتاز جدا Очень плохо",
    "İstanbul ß ﬁne e\u0301 \u202eevil\u200b \x00\x1b[31m",
    "<b>good</b><br/>&amp; &#39;bad&#39; <3",
    "{0} %s %(x)d \\ ( [ * + ? $ ' \"",
    "https://example.com/a?b=c someone@example.com",
    "x" * 700,
    "not very good but " * 60,
)
ODD_TEXTS = (
    *(Document(f"odd-{n}", text) for n, text in enumerate(_ODD, 1)),
    # Sentences that a corpus marks itself are kept as they are, even with no word in them.
    Document("odd-given", "Fine.   ", sentences=(SentenceSpan(0, 5), SentenceSpan(6, 6))),
)
