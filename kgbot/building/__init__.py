"""Bring a workspace up to date with files and with curators' decisions.

- `build.build` and `build.remove`: the two commands. Start reading at `build`.
- `snapshot.apply_decisions`: a new snapshot with the latest decisions, without a build
- `report`: what a workspace holds, what a build did, and what lags behind
"""
