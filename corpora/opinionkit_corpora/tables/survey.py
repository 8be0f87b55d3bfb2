"""A first pass over a table, to settle what no single row can: columns, scale and date order."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from opinionkit_corpora.errors import BadRecordError, UnsettledError, excerpt
from opinionkit_corpora.limits import MAX_COLUMNS
from opinionkit_corpora.records import ROLES, Polarity
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables import names
from opinionkit_corpora.tables.profile import Profile
from opinionkit_corpora.tables.roles import Roles
from opinionkit_corpora.tables.scales import scale_of, signed_labels
from opinionkit_corpora.values.ratings import means_unrated

Row = tuple[int, Mapping[str, object]]
"""A line number, and the cells by column name."""

_EMPTY = (None, "")
_VERDICTS = ("rating", "polarity", "recommendation")


@dataclass(slots=True)
class Layout:
    """How to read the rows of one table."""

    columns: dict[str, str] = field(default_factory=dict)
    """The column of each role. Of several columns of text, it has the first."""
    sides: dict[str, Polarity | None] = field(default_factory=dict)
    """The columns of a text that has sections, and the side that each one's name suggests."""
    metadata: list[str] = field(default_factory=list)
    spares: dict[str, list[str]] = field(default_factory=dict)
    """For a column, the others that have its role in the rows where it is empty."""
    labels: dict[str, dict[float, Polarity]] = field(default_factory=dict)
    """For each column of 0/1 or -1/0/1 labels, what the numbers mean."""
    scale: tuple[float, float] | None = None
    date_order: str | None = None


def survey(source: Source, rows: Callable[[], Iterable[Row]]) -> Layout | None:
    """Settle the layout, or ask for what the table does not tell. None means no rows."""
    profiles = _profiles(source, rows())
    if profiles is None:
        return None
    try:
        roles = Roles(source, profiles)
    except BadRecordError as error:
        raise source.error(None, str(error)) from None
    layout = Layout(spares=roles.spares(), scale=source.options.scale)
    if layout.spares:
        profiles.update(_profiles(source, merged(rows(), layout.spares)) or {})
    for role in (*_VERDICTS, "date"):
        try:
            if role in roles.columns:
                _settle(source, layout, roles, role, profiles[roles.columns[role][0]])
        except UnsettledError as doubt:
            if roles.is_certain(role):
                raise source.error(doubt.line, doubt.message) from None
            layout.spares.pop(roles.columns[role][0], None)
            roles.withdraw(role, doubt.line, doubt.message)
    layout.columns = {role: roles.columns[role][0] for role in ROLES if role in roles.columns}
    sides = {name: names.side(roles.caption(name)) for name in roles.columns.get("text", ())}
    layout.sides = sides if len(sides) > 1 or any(sides.values()) else {}
    layout.metadata = roles.metadata(layout.spares)
    return layout


def merged(rows: Iterable[Row], spares: Mapping[str, list[str]]) -> Iterator[Row]:
    """Fill each chosen column from its spares."""
    for line, cells in rows:
        found = {
            name: cells[other]
            for name, others in spares.items()
            for other in others
            if cells.get(other) not in _EMPTY
        }
        yield line, {**cells, **found} if found else cells


def _profiles(source: Source, rows: Iterable[Row]) -> dict[str, Profile] | None:
    profiles: dict[str, Profile] = {}
    watched: dict[str, Profile] = {}
    with_role: list[str] = []
    number, previous = 0, None
    for number, (line, cells) in enumerate(rows, 1):
        if not cells.keys() <= profiles.keys():
            added = [name for name in cells if name not in profiles]
            if len(profiles) + len(added) > MAX_COLUMNS:
                raise source.too_wide(line)
            named = names.named_columns([*profiles, *added], source.options.columns)
            for name in added:
                claims = _claims(source, name, named)
                rated = not claims.keys().isdisjoint(_VERDICTS)
                profiles[name] = watched[name] = Profile(line, rated=rated, dated="date" in claims)
                with_role += [name] * any(fit <= names.Fit.PLAIN for fit in claims.values())
        for name, cell in cells.items():
            if cell is not None and name in watched and not watched[name].add(number, line, cell):
                del watched[name]
        filled = [name for name in with_role if cells.get(name) not in _EMPTY]
        if filled != previous:
            for name in filled:
                profiles[name].beside.update(filled)
            previous = filled
    return profiles if number else None


def _claims(source: Source, name: str, named: Mapping[str, list[str]]) -> dict[str, names.Fit]:
    """Return the roles that a column may turn out to have."""
    spellings = {source.summary.captions.get(name, name), name}
    claims = {role: names.Fit.USUAL for role, columns in named.items() if name in columns}
    for role in ROLES:
        if found := [match.fit for it in spellings if (match := names.match(it, role))]:
            claims.setdefault(role, min(found))
    return claims


def _settle(source: Source, layout: Layout, roles: Roles, role: str, profile: Profile) -> None:
    """Note how the cells of one column are to be read."""
    name, options = roles.columns[role][0], source.options
    fault = profile.faults.get("date" if role == "date" else "rating")
    if fault and not (roles.is_certain(role) or options.skip_bad):
        advice = f"Correct it, or give --skip-bad and --column {role}=NAME."
        raise UnsettledError(fault.line or profile.line, f"{fault.message} {advice}")
    if role == "date":
        layout.date_order = options.date_order or profile.date_order.settled()
        if profile.relative_date:
            source.warn(profile.relative_date, 'the likes of "2 weeks ago" give no date.')
        return
    if role == "recommendation" or not profile.ratings:
        return
    is_graded = role == "rating" or "rating" not in roles.columns
    caption, labels = roles.caption(name), role == "polarity"
    if not (is_graded and options.scale):
        if signs := signed_labels(caption, profile, labels=labels):
            if role == "rating" and not roles.is_certain(role):
                raise UnsettledError(profile.line, "it holds only 0 and 1. Give --scale.")
            layout.labels[name] = signs
            return
        if is_graded:
            layout.scale = scale_of(source, caption, profile, labels=labels)
    for rating, line in profile.ratings.items() if is_graded else ():
        if means_unrated(rating, layout.scale):
            source.warn(line, f"{rating.value:g} in {excerpt(name)} is read as not rated.")
        elif not roles.is_certain(role) and not options.skip_bad and rating.is_off(layout.scale):
            layout.scale = options.scale
            raise UnsettledError(line, f"{rating.value:g} is off the scale. Give another --scale.")
