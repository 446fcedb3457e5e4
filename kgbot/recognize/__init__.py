"""Where the plant names stand. `plants.PlantRecognizer` is the way in.

The network:   tagger, encoder, words, crf, model; features are what the tables know of each token
Proposals:     listed and consistency add to its spans, names reads them, and scope drops animals
The decision:  evidence is what a forest weighs each proposal by
"""
