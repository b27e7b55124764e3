"""The numbers that documents spell out as words."""

_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
NUMBERS_BY_WORD = {word: number for number, word in enumerate(_WORDS.split())}
