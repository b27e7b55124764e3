"""Splits a document into sentences with their mentions, which are the input of every rule."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from talentgraph.records import Mention
from talentgraph.text.sentences import BULLETS, find_sentence_spans

MENTION_PLACEHOLDER = "§"
_PUNCTUATION_REPLACEMENTS = str.maketrans(
    {"’": "'", "‘": "'", "–": "-", "—": " - ", "*": "", "_": " ", "\xa0": " "}
)
_CONTRACTION = re.compile(r"(?:(?<=\bca)n'?t|(?<=\bcan)not|n't|(?:(?<=\bdo)|(?<=\bdoes)|(?<=\bis))nt)\b")
_LIST_MARK = re.compile(rf"[-–—*+>)\d{BULLETS}]")


@dataclass(frozen=True, slots=True)
class FramedSentence:
    start: int
    end: int
    text: str
    prefix: str
    """The text between the previous sentence and this one: line breaks and a bullet."""
    mentions: range
    """The indexes of its mentions among the document's."""
    frame: str
    """Its normalized text with each mention as `§`, so that no word of a name is taken for a cue."""

    @property
    def opens_line(self) -> bool:
        return "\n" in self.prefix or self.start == len(self.prefix)

    @property
    def is_item(self) -> bool:
        return _LIST_MARK.search(self.prefix) is not None

    @property
    def list_marker(self) -> str:
        """Its indent and bullet, which are the same for the items of one list."""
        return re.sub(r"\w+", "1", self.prefix.rpartition("\n")[2])


def normalize_frame_text(text: str) -> str:
    """Return `text` in lower case, with single spaces and expanded negative contractions."""
    text = " ".join(
        (text if text.isascii() and "*" not in text else text.translate(_PUNCTUATION_REPLACEMENTS))
        .lower()
        .split()
    )
    if "n't" in text or "nt " in text or "cannot" in text:
        return _CONTRACTION.sub(" not", text).replace("ca not", "can not").replace("wo not", "will not")
    return text


def build_sentence_frames(text: str, mentions: Sequence[Mention]) -> list[FramedSentence]:
    text = text.replace(MENTION_PLACEHOLDER, " ")
    sentences = []
    last_end = index = 0
    for start, end in find_sentence_spans(text):
        first, position, gaps = index, start, []
        while index < len(mentions) and mentions[index].start < end:
            gaps.append(text[position : mentions[index].start])
            position = max(position, mentions[index].end)
            index += 1
        frame = normalize_frame_text(MENTION_PLACEHOLDER.join([*gaps, text[position:end]]))
        sentences.append(
            FramedSentence(start, end, text[start:end], text[last_end:start], range(first, index), frame)
        )
        last_end = end
    return sentences
