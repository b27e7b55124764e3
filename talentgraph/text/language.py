"""Language identification.

Statistical identifiers classify a list of tools, or a CV's names and places, as a foreign language. The
lexicon therefore decides whether a text is English, and py3langid only identifies a text that is not.
"""

import re

from talentgraph.text.lexicon import is_english_word, is_proper_noun

ENGLISH = "en"

_MIN_ENGLISH_WORDS = 3
_MAX_UNKNOWN_SHARE = 0.45
# A bilingual document is English if English sentences hold this share of its words.
_MIN_ENGLISH_PROSE_SHARE = 0.3
_ENGLISH_FUNCTION_WORDS = frozenset(("and", "the", "with", "for", "of", "to", "you", "our"))
_SENTENCE_END = re.compile(r"\n|[.。]\s")
_SAMPLE_WORDS = 200
# Chinese, Japanese, Thai and their neighbours put no space between words, so two letters count as one.
_UNSPACED = r"[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{1,2}"
# The vowel signs of India's scripts are not letters to `\w`.
_WORD = re.compile(rf"{_UNSPACED}|[\u0900-\u0dff]+|[^\W\d_]{{2,}}")
# For languages that can go a sentence without an accent. Particles of names ("de", "van") are left out.
_FOREIGN_FUNCTION_WORDS = frozenset(
    word
    for words in (
        "und mit für wir sie ein eine einen oder bei zur zum im ab sind als auf",  # German
        "een geen het voor wij je jij bij naar zijn ook niet uit",  # Dutch
        "og och att til med som har er av af du",  # Scandinavian
        "et les des une pour dans avec sur vous nous est aux",  # French
        "el con para por que una se al em com um uma na nas ao",  # Spanish, Portuguese
        "un il che nel nella della delle dei sono alla gli",  # Italian
        "si cu pentru sau din pe",  # Romanian
        "oraz lub ze za sa od ili ja tai ning az ve ile bir",  # Slavic, Finnic, Hungarian, Turkish
        "yang dan dengan untuk atau dalam ang ng mga kwa ya wa",  # Malay, Filipino, Swahili
    )
    for word in words.split()
)
# A CV can do without grammar, but not without these.
_FOREIGN_HEADING = re.compile(
    r"berufserfahrung|ausbildung|kenntnisse|sprachen|werkervaring|opleidingen|vaardigheden|talen"
    r"|experiencia|habilidades|idiomas|esperienz[ae]|istruzione|competenze|lingue|pengalaman|pendidikan",
    re.IGNORECASE,
)


def detect_language(text: str) -> str | None:
    """Return the ISO 639-1 code of the language of `text`, or `None` if the evidence is insufficient.

    The result is "en" whenever enough of `text` is English for the tagger, as in a bilingual document.
    """
    tokens = [token for token in text.split() if "@" not in token and "://" not in token]
    sample = " ".join(tokens[:: len(tokens) // _SAMPLE_WORDS + 1])
    words = _WORD.findall(sample.lower() if sample.isupper() else sample)
    common_words = [word for word in words if not (word[0].isupper() and is_proper_noun(word))]
    unknown_words = [
        word for word in common_words if word in _FOREIGN_FUNCTION_WORDS or not is_english_word(word)
    ]
    if len(unknown_words) < _MAX_UNKNOWN_SHARE * len(common_words):
        return ENGLISH if len(common_words) - len(unknown_words) >= _MIN_ENGLISH_WORDS else None
    markers = [word for word in words if _is_foreign_language_cue(word)]
    if len(unknown_words) < 6 or len(set(markers)) < 2 or len(markers) < len(words) / 25:
        return None
    return ENGLISH if _has_enough_english_prose(text) else _classify_foreign_text(sample)


def get_language_name(code: str) -> str:
    """Return the English name of the language with the ISO 639 `code`, or `code` if it is unknown."""
    from babel.core import Locale, get_global

    languages = Locale(ENGLISH).languages
    return str(languages.get(code) or languages.get(get_global("language_aliases").get(code, code), code))


def _classify_foreign_text(text: str) -> str:
    from py3langid.langid import rank  # Its model takes a second to load, and English never needs it.

    return next(str(code) for code, _ in rank(text) if len(code) == 2 and code != ENGLISH)


def _has_enough_english_prose(text: str) -> bool:
    sentences = [_WORD.findall(sentence) for sentence in _SENTENCE_END.split(text.lower())]
    english_word_count = sum(
        len(words)
        for words in sentences
        if not _ENGLISH_FUNCTION_WORDS.isdisjoint(words)
        and sum(map(is_english_word, words)) >= 0.75 * len(words)
    )
    return english_word_count >= _MIN_ENGLISH_PROSE_SHARE * sum(map(len, sentences))


def _is_foreign_language_cue(word: str) -> bool:
    is_accented = not (word.isascii() or word[0].isupper() or is_english_word(word))
    return is_accented or word in _FOREIGN_FUNCTION_WORDS or bool(_FOREIGN_HEADING.fullmatch(word))
