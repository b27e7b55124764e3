"""Lists possible duplicates for a user to review, and applies the user's decisions."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby, product
from typing import NamedTuple

from more_itertools import flatten

from talentgraph.errors import InputError
from talentgraph.graph.corrections import (
    Correction,
    CorrectionAction,
    find_applicable_corrections,
    list_corrections,
    list_document_key_pairs,
)
from talentgraph.graph.document_keys import make_document_key, parse_document_id, parse_document_kind
from talentgraph.graph.store import Store, load_query
from talentgraph.pipeline.corrections.editing import commit_corrections
from talentgraph.pipeline.deduplication.match_keys import hash_values
from talentgraph.pipeline.submissions.repository import find_submissions, list_node_submissions
from talentgraph.records import DocumentKind

MAX_FULLY_PAIRED_DOCUMENTS = 5
"""In a larger block, each document is paired only with the first, to keep the list short."""
MAX_COMPARED_ADS = 50
MIN_WORD_JACCARD = 0.85


@dataclass(frozen=True, slots=True)
class DuplicatePair:
    kind: DocumentKind
    id: str
    other: str
    reason: str


class _MatchKeys(NamedTuple):
    """Part of a `Submission`. Instances sort in arrival order."""

    first_read_at: float
    key: str
    node_key: str
    content: str
    person: str | None
    email: str | None
    phone: str | None


def list_duplicates(store: Store, merged: bool) -> list[DuplicatePair]:
    return _list_merged_duplicates(store) if merged else _list_possible_duplicates(store)


def _list_possible_duplicates(store: Store) -> list[DuplicatePair]:
    """Return the pairs that the user has not decided on, the most probable first."""
    blocks = store.stream(load_query("list_similar_submissions", __package__))
    similar = sorted({cv[1]: _MatchKeys(*cv) for block in blocks for cv in block["cvs"]}.values())
    dismissed = list_document_key_pairs(list_corrections(store.read), CorrectionAction.APART)
    submissions = find_submissions(store.read, set(flatten(dismissed)))
    seen_pairs = {
        frozenset(submissions[key].node for key in pair if key in submissions) for pair in dismissed
    }
    duplicates = []
    for left, right, reason in (*_find_possible_duplicate_cvs(similar), *_find_possible_reposts(store)):
        if (pair := frozenset((left, right))) not in seen_pairs:
            seen_pairs.add(pair)
            duplicates.append(_make_pair(left, right, reason))
    return duplicates


def _list_merged_duplicates(store: Store) -> list[DuplicatePair]:
    """Return the merges and re-post links, automatic or manual, that `unmerge_document` can undo."""
    merges = [
        _make_pair(row["node"], row["key"], "shown" if row["shown"] else "kept aside")
        for row in store.stream(load_query("list_merged_submissions", __package__))
    ]
    reposts = store.read(load_query("list_reposts", __package__))
    return merges + [DuplicatePair(DocumentKind.AD, row["first"], row["id"], "re-post") for row in reposts]


def merge_documents(store: Store, kept_node: str, absorbed_node: str) -> None:
    """Merge two candidates, or link two ads as re-posts."""
    kept_id = parse_document_id(kept_node)
    if kept_node == absorbed_node:
        raise InputError("already_merged", "Both ids already name {id}.", id=kept_id)
    if parse_document_kind(kept_node) is DocumentKind.AD:
        [ad] = store.read(load_query("get_repost_state", __package__), id=kept_id)
        merge = Correction(CorrectionAction.REPOST, absorbed_node, kept_node, target=ad["posting"])
    else:
        merge = Correction(CorrectionAction.SAME, kept_node, absorbed_node)
    kept_keys, absorbed_keys = (
        {member.key for member in list_node_submissions(store.read, [node])}
        for node in (kept_node, absorbed_node)
    )
    dismissals = _find_corrections_between(store, kept_keys, absorbed_keys, CorrectionAction.APART)
    commit_corrections(store, made=[merge], undone=dismissals)


def mark_not_duplicates(store: Store, left_node: str, right_node: str) -> None:
    if left_node == right_node:
        raise InputError("dismissed_pair_is_merged", "Both ids name {id}.", id=parse_document_id(left_node))
    commit_corrections(store, made=[Correction(CorrectionAction.APART, left_node, right_node)])


def unmerge_document(store: Store, node: str, given_id: str) -> None:
    """Permanently separate the submission `given_id` from `node`, or an ad from its re-posts."""
    members = {member.key: member for member in list_node_submissions(store.read, [node])}
    if len(members) < 2:
        _unlink_repost(store, node)
        return
    matching_keys = [key for key in members if given_id == parse_document_id(key)]
    matching_keys += [key for key in members if given_id == members[key].record_id]
    subject = members[matching_keys[0] if matching_keys else node]
    # Exact copies of a CV leave with it, unless the node has only copies.
    copy_keys = {
        key for key, member in members.items() if member.content == subject.content and not member.has_own_id
    }
    leaving_keys = {subject.key, *copy_keys}
    if len(leaving_keys) == len(members):
        leaving_keys = {subject.key}
    staying_keys = members.keys() - leaving_keys
    if merges := _find_corrections_between(store, leaving_keys, staying_keys, CorrectionAction.SAME):
        commit_corrections(store, undone=merges)
    current = find_submissions(store.read, {subject.key, *staying_keys})
    if merged_keys := [key for key in sorted(staying_keys) if current[key].node == current[subject.key].node]:
        # Copies are clustered first, so each needs no pair with every member that stays.
        staying_copies = [key for key in merged_keys if members[key].content == subject.content]
        pairs = sorted(
            {*product([subject.key], merged_keys), *product(leaving_keys, staying_copies or merged_keys[:1])}
        )
        commit_corrections(store, made=[Correction(CorrectionAction.APART, *pair) for pair in pairs])


def _unlink_repost(store: Store, node: str) -> None:
    id = parse_document_id(node)

    def is_linked() -> bool:
        return bool(store.read(load_query("get_repost_state", __package__), id=id)[0]["is_linked"])

    if parse_document_kind(node) is not DocumentKind.AD or not is_linked():
        raise InputError("not_merged", "{id} is not merged with another document.", id=id)
    corrections = find_applicable_corrections(store.read, [node])
    if links := [correction for correction in corrections if correction.action is CorrectionAction.REPOST]:
        commit_corrections(store, undone=links)
    if is_linked():
        commit_corrections(store, made=[Correction(CorrectionAction.REPOST, node, target=hash_values(node))])


def _make_pair(left_key: str, right_key: str, reason: str) -> DuplicatePair:
    kind = parse_document_kind(left_key)
    return DuplicatePair(kind, parse_document_id(left_key), parse_document_id(right_key), reason)


def _find_corrections_between(
    store: Store, left_keys: set[str], right_keys: set[str], action: CorrectionAction
) -> list[Correction]:
    return [
        correction
        for correction in find_applicable_corrections(store.read, left_keys)
        if correction.action is action and {correction.document, correction.other} & right_keys
    ]


def _find_possible_duplicate_cvs(cvs: Collection[_MatchKeys]) -> Iterator[tuple[str, str, str]]:
    names_by_contact: dict[str, set[str]] = defaultdict(set)
    for cv in cvs:
        for contact in filter(None, (cv.email, cv.phone)):
            names_by_contact[contact].add(cv.person or cv.content)
    # Two names may be one person's, or a couple's. More are an agency's clients.
    personal_contacts = {contact for contact, names in names_by_contact.items() if len(names) <= 2}

    blocks_by_reason: dict[str, dict[object, list[str]]] = defaultdict(lambda: defaultdict(list))
    for cv in cvs:
        match_keys: dict[str, tuple[object, ...]] = {
            "same text": (cv.content,),
            "same name and e-mail address": (cv.person, cv.email),
            "same name and phone number": (cv.person, cv.phone),
            "same e-mail address": (cv.email, cv.email in personal_contacts),
            "same phone number": (cv.phone, cv.phone in personal_contacts),
            "same name only": (cv.person,),
        }
        for reason, match_key in match_keys.items():
            blocks = blocks_by_reason[reason]  # Even an unused lookup fixes the order of the reasons.
            if all(match_key):
                blocks[match_key].append(cv.node_key)
    for reason, blocks in blocks_by_reason.items():
        for block in blocks.values():
            nodes = list(dict.fromkeys(block))
            is_small = len(nodes) <= MAX_FULLY_PAIRED_DOCUMENTS
            for left, right in combinations(nodes, 2) if is_small else product(nodes[:1], nodes[1:]):
                yield left, right, reason


def _find_possible_reposts(store: Store) -> Iterator[tuple[str, str, str]]:
    rows = store.stream(load_query("group_ads_by_job", __package__))
    for _, ads in groupby(rows, key=lambda row: row["job"]):
        recent_ads: deque[tuple[str, set[str]]] = deque(maxlen=MAX_COMPARED_ADS)
        for ad in ads:
            key, words = make_document_key(DocumentKind.AD, ad["id"]), set(ad["text"].casefold().split())
            for earlier_key, earlier_words in recent_ads:
                if len(words & earlier_words) >= MIN_WORD_JACCARD * len(words | earlier_words):
                    yield earlier_key, key, "same title, employer and place, and nearly the same text"
                    break
            recent_ads.append((key, words))
