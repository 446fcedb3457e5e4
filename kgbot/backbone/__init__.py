"""Taxa and their names: the shipped tables, and the checklists that a workspace adds.

lookup           `open_backbone` gives the `Backbone`, which looks up taxa and names
checklists       add a checklist from a file or from its publisher (one reader a format
                 in `importing`)
installed        list and remove a workspace's checklists
checklist_entry  `Entry`, one name in one checklist
roles            the parts that a word plays in listed names, for the taggers
gazetteers       the program that makes the shipped tables
"""
