"""Taxa and their names: the shipped tables, and the checklists that a workspace adds."""
