"""Finding who says what: operators and their holders, from the parse."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opinionkit.text.language import Language
from opinionkit.text.sentence import Token

_NOMINAL_POS = frozenset({"NOUN", "PROPN", "PRON"})
_MAX_HOLDER_LENGTH = 12


class Statement(NamedTuple):
    """An opinion that the sentence reports. The ranges are of token positions."""

    operator: range
    holder: range | None
    start: int
    end: int | None
    """None where it runs on until the next statement or the end of the sentence."""
    continues: int | None = None
    """The verb whose holder it shares, as "warn" does in "they say ... and warn that ..."."""


class _Tree:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.children: list[list[Token]] = [[] for _ in tokens]
        downwards: list[Token] = []
        for token in tokens:
            (downwards if token.head == token.i else self.children[token.head]).append(token)
        for token in downwards:
            downwards += self.children[token.i]
        self.starts = list(range(len(tokens)))
        self.ends = [i + 1 for i in self.starts]
        for token in reversed(downwards):
            self.starts[token.head] = min(self.starts[token.head], self.starts[token.i])
            self.ends[token.head] = max(self.ends[token.head], self.ends[token.i])

    def child(self, token: Token, labels: frozenset[str]) -> Token | None:
        """The dependent with one of the labels that stands nearest."""
        found = (child for child in self.children[token.i] if child.dep in labels)
        return min(found, key=lambda child: abs(child.i - token.i), default=None)


class StatementFinder:
    """Reads sentences with the operators and dependency labels of one language."""

    def __init__(self, language: Language) -> None:
        words = language.words
        self._clausal = words("clausal_operators")
        self._verbs = words("operators") | self._clausal
        self._attributions = words("attributions")
        self._first_words = {name.split()[0] for name in self._verbs | self._attributions}
        self._coordinators = words("coordinators")
        self._singular, self._relatives = words("singular_verb_tags"), words("relative_tags")
        self._subjects, self._passives = words("subject_labels"), words("passive_labels")
        self._agents, self._clauses = words("agent_labels"), words("clause_labels")
        self._conjuncts, self._asides = words("conjunct_labels"), words("aside_labels")
        self._appositions, self._verdicts = words("apposition_labels"), words("verdict_labels")
        self._objects = words("governed_labels")

    def find(self, tokens: Sequence[Token]) -> Iterator[Statement]:
        """The sentence's statements, in the order of their operators."""
        first_words = self._first_words
        candidates = [t for t in tokens if t.lemma in first_words or t.norm in first_words]
        if not candidates:
            return
        tree = _Tree(tokens)
        floor = 0
        for token in candidates:
            statement = None
            if operator := _spelt(tokens, token.i, token.norm, self._attributions):
                statement = _attribution(tokens, operator, floor)
            elif operator := _spelt(tokens, token.i, token.lemma, self._verbs):
                statement = self._verbal(tree, token, operator, floor)
            if statement:
                # An aside may stand between another statement's holder and its operator.
                floor = floor if token.dep in self._asides else statement.operator.stop
                yield statement

    def _verbal(self, tree: _Tree, verb: Token, operator: range, floor: int) -> Statement | None:
        """`floor` is where the last operator ended, which no holder to the left may pass."""
        clause = tree.child(verb, self._clauses)
        passive = tree.child(verb, self._passives)
        if not self._is_verb(tree, verb):
            return None
        # "She calls it slow" gives a verdict, and "it is called Max" a name.
        verdict = not passive and tree.child(verb, self._verdicts)
        if verb.lemma in self._clausal and not clause and not verdict:
            return None
        if passive:
            holder = self._agent(tree, verb)
            start = max(tree.starts[verb.i], floor)
        else:
            holder = self._subject(tree, verb, floor) or self._name(tree.tokens, verb, floor)
            start = min(holder.start, verb.i) if holder else verb.i
            # "..., adding that it is safe".
            appended = clause and tree.tokens[verb.i - 1].pos == "PUNCT"
            if floor and not holder and (appended or verb.dep in self._conjuncts):
                return Statement(operator, None, verb.i, None, continues=verb.head)
        # Without a holder or a clause, as in "hard to say", nothing is reported.
        if not holder and not clause:
            return None
        if not holder and verb.head != verb.i and verb.dep not in self._conjuncts:
            return None
        if clause and clause.i < verb.i and not self._coordinated(tree.tokens, start):
            # '"It is unsafe," she said.'
            return Statement(operator, holder, tree.starts[verb.i], tree.ends[verb.i])
        end = max(tree.ends[verb.i], operator.stop) if verb.dep in self._asides else None
        return Statement(operator, holder, start, end)

    def _is_verb(self, tree: _Tree, token: Token) -> bool:
        if token.pos == "VERB":
            return True
        # The tagger takes a rare verb for a plural noun: "... and D disproves it".
        before = tree.tokens[max(token.i - 2, 0) : token.i]
        return (
            token.norm != token.lemma
            and len(before) == 2
            and before[0].norm in self._coordinators
            and before[1].text[0].isupper()
            and token.text.islower()
        )

    def _coordinated(self, tokens: Sequence[Token], start: int) -> bool:
        return start > 0 and tokens[start - 1].norm in self._coordinators

    def _subject(self, tree: _Tree, verb: Token, floor: int) -> range | None:
        subject = tree.child(verb, self._subjects)
        if subject is None or subject.i < floor:
            return None
        # Within a report, a subject that lies clauses away is mostly the parser's mistake.
        if floor and any(t.pos == "VERB" for t in tree.tokens[tree.ends[subject.i] : verb.i]):
            return None
        if subject.tag in self._relatives and verb.dep in self._asides:
            # "The critics who say ...", unless the critics go on to say something else.
            noun = tree.tokens[verb.head]
            if noun.dep not in self._subjects or tree.tokens[noun.head].lemma not in self._verbs:
                subject = noun
        name = tree.child(subject, self._appositions)
        if name and name.pos == "PROPN" and tree.starts[name.i] == subject.i + 1:
            # "The spokesman John Smith".
            subject = name
        start, end = max(tree.starts[subject.i], floor), tree.ends[subject.i]
        # The holder is the name alone, without its title or what is said of it.
        for child in tree.children[subject.i]:
            if child.dep in self._appositions | self._asides or child.pos == "PUNCT":
                if child.i > subject.i and child.text != "-":
                    end = min(end, tree.starts[child.i])
                elif child.dep in self._appositions:
                    start = max(start, tree.ends[child.i])
        if verb.tag in self._singular:
            # In "insists on C and D disproves it", the verb's number shows that C is no holder.
            joints = [t.i for t in tree.tokens[start:end] if t.norm in self._coordinators]
            if joints and floor:
                start = joints[-1] + 1
        return range(start, end) or None

    def _name(self, tokens: Sequence[Token], verb: Token, floor: int) -> range | None:
        """The nouns just before a verb to which the parser gave no subject, unless an object."""
        lowest = max(floor, verb.i - _MAX_HOLDER_LENGTH)
        end = verb.i
        while end > lowest and tokens[end - 1].pos == "ADV":
            end -= 1
        start = end
        while start > lowest and _may_name(tokens[start - 1]):
            start -= 1
        return (
            range(start, end) if start < end and tokens[end - 1].dep not in self._objects else None
        )

    def _agent(self, tree: _Tree, verb: Token) -> range | None:
        by = tree.child(verb, self._agents)
        return (range(by.i + 1, tree.ends[by.i]) or None) if by else None


def _may_name(token: Token) -> bool:
    return token.pos in _NOMINAL_POS or (len(token.text) == 1 and token.text.isupper())


def _spelt(tokens: Sequence[Token], i: int, word: str, names: frozenset[str]) -> range | None:
    """The one or two tokens from position `i` that make one of the names."""
    if i + 1 < len(tokens) and f"{word} {tokens[i + 1].norm}" in names:
        return range(i, i + 2)
    return range(i, i + 1) if word in names else None


def _attribution(tokens: Sequence[Token], operator: range, floor: int) -> Statement | None:
    """In "according to the ministry, ...", the holder runs to the next mark or verb."""
    following = tokens[operator.stop : operator.stop + _MAX_HOLDER_LENGTH]
    marks = (token.i for token in following if token.pos in ("PUNCT", "VERB") and token.text != "-")
    nouns = (token.i + 1 for token in following if token.pos in _NOMINAL_POS)
    holder = range(operator.stop, next(marks, None) or next(nouns, operator.stop))
    return Statement(operator, holder, operator.start if floor else 0, None) if holder else None
