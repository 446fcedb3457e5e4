"""Labelled corpora, distant labels, the trainable network and its evaluation."""
