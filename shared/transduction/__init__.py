"""Wu et al.'s response models, as far as the trainer and the generator both need them."""
