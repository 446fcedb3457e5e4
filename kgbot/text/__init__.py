"""Tokens, sentences, languages and the folding of spellings."""
