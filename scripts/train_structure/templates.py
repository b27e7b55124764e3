"""Generates labelled text from the grammars in `datasets/templates`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from scripts.train_structure.corpus import Segment, parse_markup, split_markup_file
from scripts.train_structure.sampling import TextSampler

Grammar = Mapping[str, Sequence[str]]
"""The alternatives of each rule."""

_INNERMOST_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_SLOT = re.compile(r"\{(?P<capital>\^)?(?P<name>\w+)(?P<repeat>\*)?(?::(?P<value>(?:[^{}]|\{\w+\})*))?\}")
_FIRST_LETTER = re.compile(r"^((?:<[^<>]*>)*)(\w)")


def read_grammar(*paths: Path) -> Grammar:
    return {
        name: [line.replace("\\n", "\n").replace("\\t", "\t") for line in body.splitlines()]
        for path in paths
        for name, body in split_markup_file(path)
    }


class TemplateRenderer:
    def __init__(self, grammar: Grammar, sampler: TextSampler) -> None:
        self._grammar, self._sampler = grammar, sampler

    def render_rule(self, name: str) -> list[Segment]:
        bullet = self._sampler.choose("|- |- |- |• |* | - ")
        return parse_markup(self._expand_template(f"{{{name}}}", bullet).replace("¦", "|"))

    def _expand_template(self, template: str, bullet: str) -> str:
        choice_count = 1
        while choice_count:
            template, choice_count = _INNERMOST_CHOICE.subn(
                lambda match: self._sampler.choose(match[1]), template
            )
        return _SLOT.sub(lambda slot: self._expand_slot(slot, bullet), template)

    def _expand_slot(self, slot: re.Match[str], bullet: str) -> str:
        name, value, rng = slot["name"], slot["value"] or "", self._sampler.rng
        if slot["repeat"]:
            return self._expand_template("\n".join([f"{bullet}{{{name}}}"] * rng.randint(1, 5)), bullet)
        if name in self._grammar:
            text = self._expand_template(rng.choice(self._grammar[name]).replace("VALUE", value), bullet)
        else:
            text = self._sampler.sample_word(name).replace("VALUE", value)
        return _FIRST_LETTER.sub(lambda match: match[1] + match[2].upper(), text) if slot["capital"] else text
