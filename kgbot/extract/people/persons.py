"""Which person each name in a document means."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from kgbot.extract.people.authorities import authorities, authority_key
from kgbot.extract.people.namings import Naming, is_initial

# A surname alone means the namesake who was named in full within so many sentences. Failing that,
# it means the one who is named in full so many times as often as all others.
_JUST_NAMED, _LEAD = 2, 2
# A rare full name may be misread ("Poor Jane"), so each passes to no more mentions than this.
_MOST_FOR_ONE_NAMING = 30
# A bibliography can hold any number of Smiths; a name is compared with the first of them.
_MOST_NAMESAKES = 30


@dataclass(eq=False)
class Person:
    name: str
    given: tuple[str, ...] = ()
    well_known: bool = False
    in_full: int = 0


def identify(namings: Sequence[Naming], botanical: bool) -> list[Person]:
    """The person of each naming. In a `botanical` text, Gerard and Ray are the herbalists."""
    keys = {naming.key for naming in namings}
    bearers = defaultdict(list)
    for at, naming in enumerate(namings):
        bearers[_nominative(naming.key, keys)].append(at)
    people: dict[int, Person] = {}
    for key, numbers in bearers.items():
        own = [_renamed(namings[at], key) for at in numbers]
        people.update(zip(numbers, _among_namesakes(own, botanical), strict=True))
    return [people[at] for at in range(len(namings))]


def _nominative(key: str, keys: set[str]) -> str:
    """A final s is a genitive's or a plural's if the name is known without it."""
    stem = key.removesuffix("s")
    known = stem in keys or authority_key(stem) in authorities()
    return stem if known and authority_key(key) not in authorities() else key


def _renamed(naming: Naming, key: str) -> Naming:
    return naming if naming.key == key else naming._replace(surname=naming.surname.rstrip(".")[:-1])


def _among_namesakes(namings: list[Naming], botanical: bool) -> list[Person]:
    in_full, named = dict[Naming, Person](), list[Person]()
    for naming in sorted((n for n in namings if n.given), key=lambda n: -len("".join(n.given))):
        fitting = [each for each in named[:_MOST_NAMESAKES] if _agree(each.given, naming.given)]
        if not fitting:
            named.append(_as_named(naming, botanical))
        person = in_full[naming] = max(fitting or named[-1:], key=lambda each: each.in_full)
        person.in_full += 1
    # Where there is a Mrs. Bennet, the surname is a family's.
    family = any(naming.has_title("women") and not naming.given for naming in namings)
    bare = sum(not naming.given for naming in namings)
    people: list[Person] = []
    latest = None
    for naming in namings:
        if naming.given:
            people.append(in_full[latest := naming])
        elif latest and naming.sentence - latest.sentence <= _JUST_NAMED and not family:
            people.append(in_full[latest])
        else:
            alone = _as_named(naming, botanical)
            people.append(alone if family else _foremost(named, alone, bare))
    return people


def _foremost(named: list[Person], alone: Person, bare: int) -> Person:
    """Who is meant by a surname that stands alone `bare` times.

    One Hugh Miller does not take over the citations of Philip Miller, but leaves them open.
    """
    best = max(named, key=lambda each: each.in_full, default=None)
    if not best or (bare > _MOST_FOR_ONE_NAMING * best.in_full and not best.well_known):
        return alone
    others = sum(each.in_full for each in named) - best.in_full
    others += alone.well_known and all(each.name != alone.name for each in named)
    if best.in_full >= _LEAD * others:
        return best
    has_namesakes = alone.well_known and not authorities()[authority_key(alone.name)].unmistakable
    return Person(alone.name.rpartition(" ")[2]) if has_namesakes else alone


def _as_named(naming: Naming, botanical: bool) -> Person:
    """The authority whom the name fits, or else a person of just this name."""
    given = (
        "-".join(part + "." * is_initial(part) for part in name.split("-") if part)
        for name in naming.given
    )
    name = " ".join([*given, naming.surname])
    authority = authorities().get(authority_key(name))
    if naming.given:
        if not authority and (bearer := authorities().get(authority_key(naming.key))):
            own = tuple(word for word in bearer.name.split()[:-1] if word[0].isupper())
            fits = own and len(naming.given) <= len(own) and _agree(own, naming.given)
            # Of Columella or Dioscorides, the list has no given names to compare.
            fits = fits or (botanical and bearer.unmistakable and " " not in bearer.name)
            authority = bearer if fits and (botanical or bearer.unmistakable) else None
    elif authority and not authority.unmistakable:
        contemporary = naming.has_title("men") or naming.has_title("women")
        authority = authority if botanical and not contemporary else None
    return Person(authority.name if authority else name, naming.given, authority is not None)


def _agree(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """J.-A. agrees with Jean-Antoine, but not with Jean-Jacques."""
    pairs = zip("-".join(one).split("-"), "-".join(other).split("-"), strict=False)
    return all(a == b or _stands_for(a, b) or _stands_for(b, a) for a, b in pairs)


def _stands_for(short: str, full: str) -> bool:
    return not short or (is_initial(short) and full.startswith(short[0]))
