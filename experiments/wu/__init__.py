"""Wu et al., Modeling Hip Hop Challenge-Response Lyrics as Machine Translation (2013)."""
