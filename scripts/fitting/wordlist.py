"""The words of the shipped base."""

from wordfreq import top_n_list, word_frequency

from scripts.fitting.seeding import is_name
from services.trainer.lexicon import Lexicon
from shared.catalogues import Song
from shared.phonetics.dictionary import in_dictionary
from shared.phonetics.pronouncer import Pronouncer
from shared.vocabulary import Vocabulary

_OLD_FASHIONED = 8  # times as common among the poets as in English today


def choose(rap: list[Song], poems: list[Song], size: int) -> Vocabulary:
    """The rap's words, then the commonest of English today. A model that lacks "thy" can never say it."""
    own, poets, pronouncer = Lexicon(rap).vocabulary(size), Lexicon(poems).counts, Pronouncer()
    total = poets.total()
    more = [
        word
        for word in top_n_list("en", 3 * size)
        if word not in own.index and word.isalpha() and len(word) > 2 and in_dictionary(word)
        if poets[word] / total < _OLD_FASHIONED * word_frequency(word, "en") and not is_name(word)
    ][: size - len(own)]
    syllables = [max(1, pronouncer.syllables(word)) for word in more]
    return Vocabulary(own.spellings + more, own.syllables + syllables, own.counts + [0] * len(more))
