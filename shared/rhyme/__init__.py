"""The one rhyme scorer: `endings` compares two sounds, `scheme` a verse's line endings, `internal` all its words.

`scripts/fit_rhyme.py` fits the coefficients.
"""
