"""Names that share their last part with the next one, as in "Berg- und Spitzahorn"."""

from kgbot.backbone.lookup import Backbone
from kgbot.structure.wording import Kind, Wording

_LONGEST_LIST = 5


def may_be_cut_short(wording: Wording) -> list[bool]:
    """For each mention, whether it ends in a hyphen, or "or" ties it to a family's name."""
    cut_short = (wording.kinds.take(wording.stops - 1) == Kind.DASH).tolist()
    for at, following in enumerate(wording.mentions[1:]):
        if following.label.endswith("_fam") and wording.firsts[at + 1] == wording.stops[at] + 1:
            cut_short[at] |= wording.kinds.item(wording.stops[at]) == Kind.OR
    return list(cut_short)


def in_full(wording: Wording, at: int, backbone: Backbone) -> str:
    """The listed name that a later name's end makes of mention `at`, or else its own name."""
    own, *following = (m.name for m in wording.mentions[at : at + _LONGEST_LIST + 1])
    whole = next((name for name in following if name[-1] != "-"), "")
    _, space, noun = whole.rpartition(" ")
    if own[-1] != "-":
        return f"{own} {noun}" if space and not own.endswith(noun) else own
    language = wording.mentions[at].label.partition("_")[0]
    completions = (own[:-1] + noun[cut:] for cut in range(2, len(noun) - 2))
    return next((name for name in completions if backbone.is_vernacular(name, language)), own)
