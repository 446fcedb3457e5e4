"""What a workspace keeps: documents, their analyses, and curators' decisions.

- `workspace.Workspace`: the current snapshot, for readers; `ledger.Ledger`: the next one
- `decisions.Decisions`: the log of decisions; `curation.curate`: a document with them applied
- `review.review_queue`: what wants a decision; `namesakes.namesakes`: how one name stands now
"""
