"""Wu et al.'s response models, loaded for an artist."""
