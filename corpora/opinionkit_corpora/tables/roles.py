"""Giving each role to a column, by its name and by its values."""

from collections.abc import Iterator, Mapping

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.native import NATIVE_KEYS
from opinionkit_corpora.records import Polarity
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables import names
from opinionkit_corpora.tables.names import Fit
from opinionkit_corpora.tables.profile import Profile
from opinionkit_corpora.values.languages import parse_language
from opinionkit_corpora.values.ratings import RawRating

# The product goes before the rating, which may be its average. Words that suit no other role are
# left for the text.
_ORDER = (
    *("id", "product", "date", "rating", "recommendation"),
    *("polarity", "title", "topic", "language"),
)
_ROW_NUMBERS = ("1", "unnamed0", "index")


class Roles:
    """The roles of one table's columns. Only the text can have several columns."""

    def __init__(self, source: Source, profiles: Mapping[str, Profile]) -> None:
        self._source, self._profiles = source, profiles
        self._given = source.options.columns
        self.columns = names.named_columns(list(profiles), self._given, insist=True)
        self._named = set(self.columns)
        self._excused: set[str] = set()
        """The columns that a warning has already spoken of."""
        if "text" not in self.columns and (parts := self._parts_of_a_review()):
            self.columns["text"] = parts
        for role in _ORDER:
            if role not in self.columns and (name := self._best(role)):
                self.columns[role] = [name]
        if "text" not in self.columns and (texts := self._texts()):
            self.columns["text"] = texts
        if "rating" not in self.columns and "recommendation" in self.columns:
            self.columns["rating"] = self.columns.pop("recommendation")
        dropped = [role for role, name in self._given.items() if not name]
        self._dropped = {name for role in dropped for name in self.columns.pop(role, ())}
        if "text" not in self.columns and "sentences" not in profiles:
            raise names.no_text(list(profiles))

    def caption(self, name: str) -> str:
        """Return the words to judge a column by: those of a second header row, if there is one."""
        return self._source.summary.captions.get(name, name)

    def is_certain(self, role: str) -> bool:
        """Say whether the user or a usual name gave the role, so that a fault in it is an error."""
        return role in self._named or self._fit(self.columns[role][0], role) == Fit.USUAL

    def withdraw(self, role: str, line: int | None, reason: str) -> None:
        """Take a role from a column that was only likely to have it."""
        (name,) = self.columns.pop(role)
        self._excused.add(name)
        self._source.warn(
            line, f"{excerpt(name)} looks like the {role}, but is kept as metadata: {reason}"
        )

    def spares(self) -> dict[str, list[str]]:
        """Find the columns that take turns with the chosen ones, as where exports were joined."""
        spares = {}
        for role, (name, *more) in self.columns.items():
            if more or role in self._named or self._fit(name, role) not in (Fit.USUAL, Fit.PLAIN):
                continue
            taken = [name]
            for other in self._candidates(role, Fit.PLAIN):
                if self._profiles[other].beside.isdisjoint(taken) and self._suits(other, role):
                    taken.append(other)
            if taken[1:]:
                spares[name] = taken[1:]
                listed = " or ".join(map(excerpt, taken[1:]))
                message = f"where {excerpt(name)} is empty, the {role} is read from {listed}."
                self._source.warn(None, message)
        return spares

    def metadata(self, spares: Mapping[str, list[str]]) -> list[str]:
        """Return the columns with no role, and warn of those that look like a missing one."""
        used = self._dropped.union(*spares.values())
        kept = [name for name in self._free() if name not in used]
        kept = [name for name in kept if not (self._counts_rows(name) or self._echoes(name))]
        for role in ("text", "rating", "polarity", "date", "product"):
            if role not in self._given and (role == "text" or role not in self.columns):
                self._warn_of_missing(role, [name for name in kept if name not in self._excused])
        return kept

    def _free(self) -> Iterator[str]:
        taken = {name for columns in self.columns.values() for name in columns}
        return (name for name in self._profiles if name not in taken)

    def _match(self, name: str, role: str) -> names.Match | None:
        found = (names.match(name, role), names.match(self.caption(name), role))
        return min(filter(None, found), default=None)

    def _fit(self, name: str, role: str) -> Fit | None:
        return found.fit if (found := self._match(name, role)) else None

    def _candidates(self, role: str, fit: Fit = Fit.LOOSE) -> list[str]:
        found = {n: m for n in self._free() if (m := self._match(n, role)) and m.fit <= fit}
        return sorted(found, key=found.__getitem__)

    def _suits(self, name: str, role: str) -> bool:
        """Say whether the values bear the role out, as far as the name leaves that in doubt."""
        profile, fit = self._profiles[name], self._fit(name, role)
        if not profile.sample or (role == "product" and profile.has_links):
            return False
        match role:
            case "text" if fit == Fit.USUAL:
                return len(profile.sample) < 2 or not profile.is_numeric
            case "text":
                return profile.has_words if fit == Fit.PLAIN else profile.is_prose
            case "rating" if fit == Fit.USUAL:
                return not profile.readable.isdisjoint({"rating", "polarity"})
            case "rating":
                return "rating" in profile.readable and not self._asks_to_recommend(name)
            case "recommendation":
                return self._asks_to_recommend(name)
            case "polarity":
                is_readable = not profile.readable.isdisjoint({"rating", "polarity"})
                is_label = bool(profile.verdicts()) and set(profile.numbers().values()) <= {
                    -1,
                    0,
                    1,
                }
                return is_readable if fit == Fit.USUAL else fit == Fit.PLAIN and is_label
            case "date":
                return "date" in profile.readable
            case "language":
                # A loose name, such as `Reviewer Language`, is that of a device or an account.
                cells = profile.sample.values()
                return (
                    fit != Fit.LOOSE and sum(map(bool, map(parse_language, cells))) > len(cells) / 2
                )
            case "product" if fit == Fit.LOOSE:
                return names.words(self.caption(name))[:1] == ("which",) and not profile.is_prose
        return fit != Fit.LOOSE

    def _asks_to_recommend(self, name: str) -> bool:
        values = [rating.value for rating in self._profiles[name].ratings]
        if not values or not self._match(name, "recommendation") or max(values) > 10:
            return False
        is_beside_stars = name == "recommendation" and "rating" in self._profiles
        is_named_so = "10" in self.caption(name) or "nps" in names.words(name)
        return max(values) > 5 or is_beside_stars or is_named_so

    def _best(self, role: str) -> str | None:
        candidates = self._candidates(role)
        # Beside stars, a `label` or `sentiment` is nearly always some other program's output.
        if role == "polarity" and any(self._profiles[n].sample for n in self._of("rating")):
            candidates = [name for name in candidates if names.plain_name(name) == role]
        suited = [name for name in candidates if self._suits(name, role)]
        if role == "rating":
            suited = self._own_ratings(suited)
        elif role == "product" and suited[:1] != [role]:  # A name says more than a number.
            suited.sort(key=lambda name: self._profiles[name].is_numeric)
        if suited:
            return suited[0]
        # With too few cells to deny a usual name, the second pass shows which of them are faulty.
        for name in self._candidates(role, Fit.USUAL):
            is_open = role == "rating" or len(self._profiles[name].sample) < 3
            if name in candidates and name not in self._excused and is_open:
                return name
        unmistakable = [name for name in self._free() if self._is_unmistakably(name, role)]
        return unmistakable[0] if len(unmistakable) == 1 else None

    def _of(self, role: str) -> list[str]:
        return self.columns.get(role, [])

    def _is_unmistakably(self, name: str, role: str) -> bool:
        """Say whether values such as `2024-01-31` or `4/5` tell the role without the name."""
        profile = self._profiles[name]
        if name in self._excused or names.is_barred(name, role) or not profile.holds_only(role):
            return False
        return role == "date" or (role == "rating" and not profile.is_numeric)

    def _own_ratings(self, suited: list[str]) -> list[str]:
        """Keep the columns that may be the reviewer's verdict on the whole."""
        averages = [name for name in suited if self._is_average(name, suited)]
        for name in averages:
            self._excused.add(name)
            self._source.warn(
                None,
                f"{excerpt(name)} looks like the product's average, and is kept as metadata. "
                "If it is the reviewer's own, give --column rating=NAME.",
            )
        own = [name for name in suited if name not in averages]
        # Several loose names, such as `Room Rating` and `Staff Rating`, each rate a part.
        return [] if own[1:] and self._fit(own[0], "rating") == Fit.LOOSE else own

    def _is_average(self, name: str, suited: list[str]) -> bool:
        def is_fixed(column: str) -> bool | None:
            products = (self._profiles[product] for product in self._of("product"))
            return next(map(self._profiles[column].is_fixed_by, products), None)

        if is_fixed(name) is False or self._is_native():
            return False
        rivals = [
            other
            for other in suited
            if self._fit(other, "rating") != Fit.LOOSE and not _has_fractions(self._profiles[other])
        ]
        if _has_fractions(self._profiles[name]):
            return bool(is_fixed(name) or rivals)
        return any(is_fixed(rival) is False for rival in rivals)

    def _is_native(self) -> bool:
        """Say whether this is a file that we wrote, whose keys mean just what they say."""
        keys = {name.partition(".")[0] for name in self._profiles}
        return self._source.summary.format == "jsonl" and {"id"} < keys <= NATIVE_KEYS

    def _parts_of_a_review(self) -> list[str]:
        """Return all the columns of text, if one is a side of the review or a survey's question."""
        parts = [name for name in self._candidates("text") if self._is_part(name)]
        captions = [self.caption(name) for name in parts]
        if not any(names.side(caption) or names.is_question(caption) for caption in captions):
            return []
        return [name for name in self._profiles if name in parts]

    def _is_part(self, name: str) -> bool:
        profile = self._profiles[name]
        # The same note in every row is no part of a review, but a side may hold only fillers.
        is_stamp = profile.is_constant and not names.side(self.caption(name))
        return self._suits(name, "text") and profile.has_words and not is_stamp

    def _texts(self) -> list[str]:
        suited = [name for name in self._candidates("text") if self._suits(name, "text")]
        if suited:
            return suited[:1]
        for name in self._candidates("text", Fit.USUAL):
            if name == "text" or not self._profiles[name].sample:
                return [name]
        prose = [name for name in self._free() if self._may_be_text(name)]
        # With no name recognised, the header may well be the first review.
        if len(prose) == 1 and any(self._match(self._of(r)[0], r) for r in self.columns):
            return prose
        for name in self._candidates("text", Fit.USUAL):
            message = f"{excerpt(name)} holds only numbers. Name the text with --column text=NAME."
            raise BadRecordError(message)
        return []

    def _may_be_text(self, name: str) -> bool:
        is_answer = names.plain_name(name) in ("response", "answer")
        return (is_answer or not names.is_barred(name, "text")) and self._profiles[name].is_prose

    def _counts_rows(self, name: str) -> bool:
        sample = self._profiles[name].sample
        is_first = name == next(iter(self._profiles))
        return (is_first and names.plain_name(name) in _ROW_NUMBERS) and any(
            all(cell == str(row - start) for row, cell in sample.items()) for start in (0, 1)
        )

    def _echoes(self, name: str) -> bool:
        """Say whether a column repeats the stars or the label, which a plugin must not see."""
        profile = self._profiles[name]
        is_alike = self._is_unmistakably(name, "rating") or any(
            self._fit(name, role) in (Fit.USUAL, Fit.PLAIN) for role in ("rating", "polarity")
        )
        for chosen in (*self._of("rating"), *self._of("polarity")) if is_alike else ():
            if (own := _bare_verdicts(profile)) and own == _bare_verdicts(self._profiles[chosen]):
                self._source.warn(
                    None, f"{excerpt(name)} repeats {excerpt(chosen)}, and is left out."
                )
                return True
        return False

    def _warn_of_missing(self, role: str, kept: list[str]) -> None:
        if alike := [name for name in kept if self._looks_like(name, role)]:
            listed = ", ".join(map(excerpt, alike[:5]))
            if role == "text":
                message = f"{listed} could be text too. If so, name each with --column text=NAME."
            else:
                message = f"{listed} could be the {role}. If so, give --column {role}=NAME."
            self._source.warn(None, message)
        elif role != "text" and not (role == "polarity" and "rating" in self.columns):
            for name in set(kept).intersection(self._candidates(role, Fit.USUAL)):
                self._source.warn(None, f"{excerpt(name)} holds no {role} that can be read.")

    def _looks_like(self, name: str, role: str) -> bool:
        profile, fit = self._profiles[name], self._fit(name, role)
        if fit is None and names.is_barred(name, role):
            return False
        match role:
            case "text":
                return profile.is_prose and (fit is not None or not profile.repeats)
            case "rating":
                values = set(profile.numbers().values())
                are_stars = len(values) > 2 and values <= {1, 2, 3, 4, 5}
                return not self._counts_rows(name) and (
                    are_stars or (fit is not None and bool(profile.sample))
                )
            case "date":
                return "date" in profile.readable
            case "product":
                is_bare = names.plain_name(name) in ("name", "model", "brand", "location")
                return (fit is not None or is_bare) and profile.repeats and not profile.is_prose
        return False


def _has_fractions(profile: Profile) -> bool:
    """People give whole or half stars. A mean is rounded, unlike a rating from another scale."""
    values = profile.numbers().values()
    return any(value % 0.5 for value in values) and all(round(v, 2) == v <= 5 for v in values)


def _bare_verdicts(profile: Profile) -> dict[int, float | Polarity | None]:
    verdicts = profile.verdicts().items()
    return {row: it.value if isinstance(it, RawRating) else it for row, it in verdicts}
