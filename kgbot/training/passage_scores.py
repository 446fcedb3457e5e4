"""Score names and links on labelled passages, with each book tagged whole."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from statistics import mode
from typing import NamedTuple

from kgbot.linking.linker import Linker
from kgbot.pipeline import Pipeline
from kgbot.records import Mention, Span
from kgbot.training.passages import Books, LabelledName, Passage

# Gives a label's scientific names as the checklists in use accept them.
Accepted = Callable[[tuple[str, ...]], frozenset[str]]

SURE_SCORE = 0.9
FIGURES = ("names", "right", "wrong", "span F1", "missed", "unlinked", "sure links", "sure wrong")


class Error(NamedTuple):
    """`kind` is wrong, missed, unlinked, coarse, bounds or spurious."""

    kind: str
    book: str
    span: Span
    remark: str


def accepted_names(linker: Linker) -> Accepted:
    @cache
    def accepted(names: tuple[str, ...]) -> frozenset[str]:
        links = map(linker.link_offline, names)
        return frozenset(k.taxon.name for k in links if k.taxon and k.match in ("exact", "synonym"))

    return accepted


def species_of(name: str) -> str:
    """A variety counts as its species."""
    return " ".join(name.replace("×", "").split()[:2])


def verdict(taxon: str, name: LabelledName | None, accepted: Accepted) -> str:
    """A link is right, wrong or, if it goes to the genus of the right species, coarse."""
    allowed = {*map(species_of, (*name.taxon, *accepted(name.taxon)))} if name else set()
    if species_of(taxon) in allowed:
        return "right"
    return "coarse" if any(other.startswith(f"{taxon} ") for other in allowed) else "wrong"


def overlapping(passage: Passage, span: Span) -> LabelledName | None:
    """The labelled name that has most in common with the span."""

    def overlap(name: LabelledName) -> int:
        return min(name.end, span.end) - max(name.start, span.start)

    name = max(passage.names, key=overlap, default=None)
    return name if name and overlap(name) > 0 else None


class PassageScores:
    """Counts for each language and for "all". In an index only wrong links count."""

    def __init__(self, accepted: Accepted) -> None:
        self._accepted = accepted
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.errors: list[Error] = []

    def add(self, passage: Passage, mentions: Sequence[Mention], language: str = "all") -> None:
        """`mentions` are those of the whole book, and `language` holds if the passage has none."""
        first, stop = (
            bisect_left(mentions, at, key=attrgetter("start"))
            for at in (passage.start, passage.end)
        )
        demanded = [n for n in passage.names if not n.optional and passage.section != "index"]
        counts = Counter(spans=len(demanded), names=sum(bool(name.taxon) for name in demanded))
        outcomes = dict.fromkeys(demanded, "missed")
        for mention in mentions[first:stop]:
            name = overlapping(passage, mention)
            if name in outcomes or (not name and passage.section != "index"):
                exact = name is not None and (name.start, name.end) == (mention.start, mention.end)
                counts.update(found=1, exact=exact)
                if not exact:
                    self.errors.append(
                        Error("bounds" if name else "spurious", passage.book, mention, "")
                    )
            outcome = "unlinked"
            if mention.accepted_name and (not name or name.taxon):
                outcome = verdict(mention.accepted_name, name, self._accepted)
                sure, wrong = mention.link.score >= SURE_SCORE, outcome == "wrong"
                counts.update(links=1, wrong_links=wrong, sure=sure, sure_wrong=sure and wrong)
                if wrong:
                    remark = f"{mention.accepted_name}, not {name.taxon[0] if name else 'a name'}"
                    self.errors.append(Error("wrong", passage.book, mention, remark))
            if name in outcomes and outcomes[name] != "right":
                outcomes[name] = outcome
        for name, outcome in outcomes.items():
            counts[outcome] += bool(name.taxon)
            if name.taxon and outcome not in ("right", "wrong"):
                self.errors.append(Error(outcome, passage.book, name, name.taxon[0]))
        for group in {passage.language or language, "all"}:
            self.counts[group].update(counts)

    def rows(self) -> Iterator[tuple[str, dict[str, float]]]:
        """Each group's `FIGURES`. All but the counts of names and of sure links are per cent."""
        for group in sorted(self.counts, key=lambda group: (group == "all", group)):
            n = self.counts[group]
            values = (
                n["names"],
                _share(n["right"], n["names"]),
                _share(n["wrong_links"], n["links"]),
                _share(2 * n["exact"], n["spans"] + n["found"]),
                _share(n["missed"], n["names"]),
                _share(n["unlinked"], n["names"]),
                n["sure"],
                _share(n["sure_wrong"], n["sure"]),
            )
            yield group, dict(zip(FIGURES, values, strict=True))


def _share(part: int, whole: int) -> float:
    return round(100 * part / (whole or 1), 1)


def score_passages(passages: Iterable[Passage], books: Books, pipeline: Pipeline) -> PassageScores:
    scores = PassageScores(accepted_names(pipeline.linker))
    found: dict[str, tuple[Sequence[Mention], str]] = {}
    for passage in passages:
        document = books.document(passage)
        if passage.book not in found:
            mentions = pipeline.analyse(document).mentions
            found[passage.book] = mentions, mode([m.language for m in mentions] or ["all"])
        scores.add(passage, *found[passage.book])
    return scores
