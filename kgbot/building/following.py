"""Decisions follow their text when its file is edited or renamed, or its row moves."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from msgspec.structs import replace

from kgbot.workspace.decisions import Decision, text_digest
from kgbot.workspace.ledger import Ledger, Version

# A text is an edit of another if it has half of a sample of that one's runs of four words.
_RUN, _SAMPLE, _SHARE = 4, 40, 0.5
_NO_TEXT = text_digest("")


def follow_texts(ledger: Ledger, decisions: Sequence[Decision]) -> list[Decision]:
    """The decisions, each with the key and the digest that its text has in the next snapshot."""
    if not any(decision.document or decision.digests for decision in decisions):
        return list(decisions)
    whereabouts, followed = cache(_Moves(ledger).whereabouts), []
    for decision in decisions:
        if decision.document or decision.digests:
            withholds = decision.action == "withhold"
            key, digests = whereabouts(decision.document, decision.digests, withholds)
            later = tuple(digest for digest in digests if digest != decision.text_digest)
            decision = replace(decision, document=key, later_digests=later)
        followed.append(decision)
    return followed


def lapsed_decisions(ledger: Ledger) -> list[Decision]:
    """Those in force whose document or passage the current snapshot no longer has."""
    versions = ledger.current()
    found = {number for version in versions for number in version.recipe.decisions}
    withheld = {entry.key for entry in ledger.workspace.documents() if entry.withheld}
    undone = {entry.undoes for entry in ledger.workspace.decisions.log()}
    return [
        decision
        for decision in ledger.workspace.decisions.applied()
        if decision.id not in found and decision.id not in undone
        if not decision.is_everywhere and decision.document not in withheld
    ]


class _Shelf:
    """The documents of one snapshot."""

    def __init__(self, versions: Iterable[Version], ledger: Ledger) -> None:
        self.by_key = {version.key: version for version in versions}
        self.digests = {key: ledger.text_digest(version) for key, version in self.by_key.items()}
        self.by_digest: defaultdict[str, list[Version]] = defaultdict(list)
        for key, digest in self.digests.items():
            self.by_digest[digest].append(self.by_key[key])

    def with_text(self, digests: Iterable[str]) -> list[Version]:
        return [version for digest in digests for version in self.by_digest.get(digest, ())]

    def key_of(self, key: str | None, digests: Sequence[str], withholds: bool) -> str | None:
        """The key of a text, for a decision from another workspace or from long ago.

        A withholding keeps a key that no document has, since its file may come back edited.
        """
        holder, twins = self.by_key.get(key or ""), self.with_text(digests)
        if holder and holder not in twins:
            return next((twin.key for twin in twins if twin.file == holder.file), key)
        return twins[0].key if twins and not holder and not (withholds and key) else key


class _Moves:
    """What has become of each text between the current snapshot and the next."""

    def __init__(self, ledger: Ledger) -> None:
        self._files = ledger.files()
        self._before = _Shelf(ledger.current(), ledger)
        self._after = after = _Shelf(ledger.wanted(), ledger)
        self._files_after = {version.file for version in after.by_key.values()}
        new_texts = after.by_digest.keys() - self._before.by_digest.keys()
        self._new = after.with_text(sorted(new_texts))
        self._words = lru_cache(maxsize=64)(
            lambda version: " ".join(ledger.workspace.as_read(version.id).text.split())
        )
        self._successor = cache(self._find_successor)

    def whereabouts(
        self, key: str | None, digests: tuple[str, ...], withholds: bool
    ) -> tuple[str | None, tuple[str, ...]]:
        before, after = self._before, self._after
        key = before.key_of(key, digests, withholds)
        digests = _plus(digests, before.digests.get(key or ""))
        own = before.by_key.get(key or "")
        for old in before.with_text(digests):
            if new := self._successor(old):
                digests = _plus(digests, after.digests[new.key])
            if old == own and after.by_key.get(old.key) != old:
                # A row that was deleted leaves its number to another, sooner or later.
                is_row = old.key.startswith(f"{old.file}#") and old.file in self._files_after
                key = new.key if new else None if is_row or old.key in after.by_key else key
        key = after.key_of(key, digests, withholds)
        return key, _plus(digests, after.digests.get(key or ""))

    def _find_successor(self, old: Version) -> Version | None:
        before, after = self._before, self._after
        digest, holder = before.digests[old.key], after.by_key.get(old.key)
        if holder and after.digests[old.key] == digest:
            # A file that was both edited and renamed is there twice, until the old one is removed.
            if self._new and not Path(self._files[holder.file].path).exists():
                added = [new for new in self._new if new.key not in before.by_key]
                return self._most_alike(old, added) or holder
            return holder
        moved = [new for new in after.with_text([digest]) if before.digests.get(new.key) != digest]
        rows = [new for new in moved if new.file == old.file]
        is_row = old.key.startswith(f"{old.file}#")
        edited = [holder] if holder and after.digests[old.key] not in before.by_digest else []
        return (
            next(iter(rows), None)
            or (None if is_row else self._most_alike(old, edited))
            or next(iter(moved), None)
            or self._most_alike(old, [*edited, *self._new])
            or next(iter(edited), None)
            # A file that is given the text of another is still the file that was decided on.
            or (None if is_row else holder)
        )

    def _most_alike(self, old: Version, candidates: Sequence[Version]) -> Version | None:
        if not candidates:
            return None
        words = self._words(old).split()
        starts = range(0, max(len(words) - _RUN, 0) + 1, len(words) // _SAMPLE + 1)
        runs = [" ".join(words[start : start + _RUN]) for start in starts]
        shared = {new: sum(map(self._words(new).__contains__, runs)) for new in candidates}
        best = max(shared, key=shared.__getitem__)
        return best if words and shared[best] >= _SHARE * len(runs) else None


def _plus(digests: tuple[str, ...], digest: str | None) -> tuple[str, ...]:
    return digests if digest is None or digest in (*digests, _NO_TEXT) else (*digests, digest)
