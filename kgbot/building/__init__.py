"""From files to a published graph: workers, the incremental build, and publishing."""
