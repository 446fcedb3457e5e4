"""Learn, apply, forget: a surname alone counts for a while after the person was introduced."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge

from kgbot.extract.entities.lexicon import WordClass
from kgbot.extract.entities.reading import Reading
from kgbot.extract.people.namings import RULE_CONFIDENCE, Naming, is_initial
from kgbot.extract.people.titles import WORDS
from kgbot.recognize.tagger import Tagged

# Sentences without the name after which it is forgotten.
MEMORY = 100

# A bibliography can hold any number of Smiths; a mention is compared with the latest of them.
_MOST_NAMESAKES = 30


@dataclass(eq=False)
class Person:
    given: tuple[str, ...]
    surname: str
    woman: bool | None
    last_sentence: int = 0

    @property
    def name(self) -> str:
        given = (
            "-".join(part + "." * is_initial(part) for part in g.split("-")) for g in self.given
        )
        return " ".join([*given, self.surname])


def follow_people(
    reading: Reading, introductions: list[Naming], proposals: list[Tagged]
) -> Iterator[tuple[Naming, Person]]:
    """Each mention with its person, whose name is complete once all have been read."""
    surnames = {_key(naming.surname) for naming in introductions}
    forms = {form for form in reading.tokens.forms if form[0].isupper() and _known(form, surnames)}
    labels = {at: each for each in proposals for at in range(each.first, each.stop)}
    bare = (_bare(reading, at, surnames, labels) for at in reading.among(forms))
    introduced, done = {naming.first for naming in introductions}, 0
    people: dict[str, list[Person]] = defaultdict(list)
    for naming in merge(introductions, filter(None, bare), key=lambda each: each.first):
        if naming.first < done:
            continue
        sentence = reading.sentence[naming.first]
        key = _key(naming.surname)
        if naming.first in introduced:
            if reading.language(naming.first) == "de" and people.get(key.removesuffix("s")):
                key = key.removesuffix("s")
            person = _introduce(naming, people[key])
        elif people[key] and sentence - people[key][-1].last_sentence <= MEMORY:
            person = people[key][-1]
        else:
            continue
        person.last_sentence, done = sentence, naming.stop
        yield naming, person


def _key(surname: str) -> str:
    return surname.rpartition(" ")[2].casefold()


def _known(word: str, surnames: set[str]) -> str | None:
    key = word.casefold()
    return next((form for form in (key, key.removesuffix("s")) if form in surnames), None)


def _bare(
    reading: Reading, at: int, surnames: set[str], labels: dict[int, Tagged]
) -> Naming | None:
    """The word as a surname, unless it is a place, a common word or part of another name here."""
    word, proposal = reading.words[at], labels.get(at)
    surname = _known(word, surnames)
    if not surname or reading.botanical[at] or _follows_plant(reading, at):
        return None
    if surname != word.casefold() and reading.language(at) != "de":
        return None
    if proposal and (proposal.label == "place" or proposal.stop > at + 1):
        return None
    if not proposal:
        beside = reading.word(at + 1)[0].isupper() and reading.language(at) == "en"
        hyphen = "-" in (reading.word(at - 1), reading.word(at + 1)) and reading.glued(at + 1)
        article = reading.word(at - 1).lower() in WORDS["determiners"]
        everyday = reading.level(at, WordClass.COMMON) >= 2 or reading.common(at)
        if hyphen or article or everyday or (beside and reading.word(at + 1) != "I"):
            return None
    first = at - (reading.word(at - 1) in ("De", "Von", "Van", "Du", "Le"))
    return Naming(
        first, at + 1, (), surname, None, proposal.confidence if proposal else RULE_CONFIDENCE
    )


def _follows_plant(reading: Reading, at: int) -> bool:
    """An author that the grammar of names did not take in: "Abies alba (Miller)"."""
    before = at - 1 - (reading.word(at - 1) == "(")
    return before >= 0 and bool(reading.botanical[before]) and reading.words[before].islower()


def _introduce(naming: Naming, namesakes: list[Person]) -> Person:
    """The latest person whom the name fits, or a new one. Either way, it becomes the latest."""
    titles = set((naming.title or "").replace(".", " ").split())
    woman = True if titles & WORDS["women"] else False if titles & WORDS["men"] else None
    # "M. Reynaud" is as likely Monsieur Reynaud.
    given = () if naming.given == ("M",) and namesakes else naming.given
    fitting = (
        person
        for person in reversed(namesakes)
        if _agree(person.given, given)
        # Mrs. Bennet is not the Elizabeth Bennet of the sentence before, unless the text says so.
        if person.woman == woman
        or (not woman and not person.woman)
        or (person.given and naming.given)
    )
    person = next(fitting, None) or Person(naming.given, naming.surname, woman)
    if len("".join(given)) > len("".join(person.given)):
        person.given = given
    if len(naming.surname.split()) > len(person.surname.split()):
        person.surname = naming.surname
    namesakes[:] = [
        *(other for other in namesakes[-_MOST_NAMESAKES:] if other is not person),
        person,
    ]
    return person


def _agree(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """J.-A. agrees with Jean-Antoine and with no given name, but not with Jean-Jacques."""
    pairs = zip("-".join(one).split("-"), "-".join(other).split("-"), strict=False)
    return all(a == b or _stands_for(a, b) or _stands_for(b, a) for a, b in pairs)


def _stands_for(short: str, full: str) -> bool:
    return not short or (is_initial(short) and full.startswith(short[0]))
