"""What each name means, where it stands. `linker.Linker` is the way in.

A name by itself:   scientific, spelling, vernacular, derivation, bare; online asks ChecklistBank
Its document:       abbreviations, ellipsis, setting (the book's region and period)
The choice:         readings (what it can mean anywhere), usage (what the labelled books mean),
                    candidates (what it can mean here), evidence, rivals, choice
"""
