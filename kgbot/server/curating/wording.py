"""Decisions in plain words."""

from kgbot.workspace.decisions import Decision, Scope

_SCOPES: dict[Scope, str] = {
    "passage": "in one passage",
    "entry": "in one entry of a book",
    "book": "in one book",
    "queue": "in one entry of the queue",
    "all": "everywhere",
}


def deed(decision: Decision) -> str:
    """What the curator did, as in: linked “tea” to Camellia sinensis in one book."""
    if use := decision.use:
        found = f"a use of “{use.plant}” ({use.category})"
        if not (new := use.correction):
            return f"rejected {found}"
        words = (
            new.taxon.name if new.taxon else None,
            new.category,
            new.purpose_term,
            new.part_term,
        )
        flags = ("denied" * new.denied, "hearsay" * new.hearsay)
        return f"corrected {found} to: {', '.join(filter(None, (*words, *flags)))}"
    name, taxon = f"“{decision.name}”", decision.taxon and decision.taxon.name
    did = {
        "confirm": f"confirmed {name} as {taxon or 'a plant, unlinked,'}",
        "reject": f"rejected {name}",
        "relink": f"linked {name} to {taxon}" if taxon else f"unlinked {name}",
        "add": f"added {name} as {taxon or 'a plant, unlinked,'}",
    }
    kind = "scientific" if (decision.label or "").startswith("lat_") else "vernacular"
    return (
        f"{did[decision.action]} {_SCOPES[decision.scope]}"
        + f", as a {kind} name" * decision.relabels
    )


def when(decision: Decision) -> str:
    return f"{decision.time[:10]} {decision.time[11:16]} UTC"


def told(decision: Decision) -> str:
    """Who did what and when, as a sentence."""
    return f"{decision.curator} {deed(decision)} (decision {decision.id}, {when(decision)})."
