"""Writes with the two models of Potash et al., which are given no template: `lstm-free` and `ngram`."""
