"""The rhyme-scheme detector of Wu et al., section 3.1. It knows no phonetics."""
