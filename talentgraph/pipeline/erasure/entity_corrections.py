"""Finds the renames, merges and splits that concern only erased people, since these can quote them."""

from collections.abc import Collection, Iterator, Sequence

from more_itertools import chunked

from talentgraph.graph.corrections import Correction, CorrectionAction, apply_corrections, list_corrections
from talentgraph.graph.store import QueryRunner
from talentgraph.pipeline.submissions.repository import (
    Submission,
    find_entity_holders,
    find_node_keys,
    list_node_submissions,
    read_extractions,
)
from talentgraph.text.person_names import make_name_key

_NODE_BATCH_SIZE = 200


def find_exclusive_corrections(run: QueryRunner, erased: Sequence[Submission]) -> list[Correction]:
    """Return the entity corrections that concern the submissions `erased`, and apply to no other.

    Call it before they are deleted. A correction that applies to nobody and is not theirs is kept.
    """
    rules = list_corrections(run)
    entity_rules = [rule for rule in rules if not rule.document]
    if not entity_rules:
        return []
    erased_nodes = {submission.node_key for submission in erased}
    applied_codes = set(_find_applied_correction_codes(run, erased_nodes, rules))
    # If the CV that had the entity has been replaced, only the person's name links the rule to them.
    names = [set(submission.person.split()) for submission in erased if submission.person]
    exclusive_rules = {
        rule.code: rule
        for rule in entity_rules
        if rule.code in applied_codes or any(name <= _extract_correction_words(rule) for name in names)
    }
    for rule in entity_rules:
        if rule.code not in exclusive_rules:
            continue
        other_nodes = sorted(_find_possibly_affected_nodes(run, rule, rules) - erased_nodes)
        for code in _find_applied_correction_codes(run, other_nodes, rules):
            exclusive_rules.pop(code, None)
            if code == rule.code:
                break
    return list(exclusive_rules.values())


def _extract_correction_words(rule: Correction) -> set[str]:
    text = " ".join(filter(None, (rule.entity, rule.wording, rule.target, rule.name)))
    return set((make_name_key(text) or "").split())


def _find_possibly_affected_nodes(
    run: QueryRunner, subject: Correction, rules: Sequence[Correction]
) -> set[str]:
    """Return the nodes to which `subject` may apply, even if later rules have moved or removed its entity."""
    entity_keys = {subject.entity, subject.target}
    for rule in rules:
        if rule.entity in entity_keys:
            entity_keys.add(rule.target)
    corrected_keys = {rule.document for rule in rules if rule.document and rule.entity in entity_keys}
    return find_entity_holders(run, entity_keys) | find_node_keys(run, corrected_keys)


def _find_applied_correction_codes(
    run: QueryRunner, nodes: Collection[str], rules: Sequence[Correction]
) -> Iterator[str]:
    """Replay `rules` on each submission of `nodes`, and yield the codes of those that match an entity."""
    for batch in chunked(nodes, _NODE_BATCH_SIZE):
        submissions = list_node_submissions(run, batch)
        extractions = read_extractions(run, [submission.key for submission in submissions])
        for submission in submissions:
            extraction = extractions[submission.key]
            member_keys = {member.key for member in submissions if member.node == submission.node}
            entity_keys = {mention.entity.key for mention in extraction.mentions}
            for rule in rules:
                if rule.document not in member_keys and rule.entity not in entity_keys:
                    continue
                corrected = apply_corrections(extraction, [rule], member_keys)
                if corrected.mentions != extraction.mentions:
                    entity_keys |= {mention.entity.key for mention in corrected.mentions}
                    yield rule.code
                extraction = corrected
            for rule in rules:
                if rule.action is CorrectionAction.RENAME and rule.entity in entity_keys:
                    yield rule.code
