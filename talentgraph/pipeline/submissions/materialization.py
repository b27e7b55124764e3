"""Derives `Ad` and `Candidate` nodes from submissions and corrections. Every node change goes through it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from more_itertools import flatten, map_reduce

from talentgraph.graph.corrections import (
    Correction,
    CorrectionAction,
    apply_corrections,
    apply_renames,
    find_applicable_corrections,
    list_document_key_pairs,
)
from talentgraph.graph.document_keys import parse_document_id
from talentgraph.graph.store import QueryRunner, Transaction, load_query
from talentgraph.nlp.structure.facts import derive_career_facts
from talentgraph.pipeline.decisions import update_decision_edges
from talentgraph.pipeline.deduplication.clustering import (
    SubmissionCluster,
    cluster_submissions,
    sort_distinct_versions,
)
from talentgraph.pipeline.submissions.career_corrections import apply_entry_corrections
from talentgraph.pipeline.submissions.cv_union import unite_cvs
from talentgraph.pipeline.submissions.node_writer import (
    DocumentNode,
    delete_document_nodes,
    derive_document_node,
    write_document_nodes,
)
from talentgraph.pipeline.submissions.repository import (
    Submission,
    find_node_keys,
    find_submissions,
    list_node_submissions,
    parse_submissions,
    read_extractions,
    require_submissions,
    save_submissions,
    serialize_extraction,
)
from talentgraph.records import DocumentKind, Extraction, Need, is_scorable


class PreparedExtraction(NamedTuple):
    """An extraction with its stored forms, which are slow to derive and need no lock."""

    extraction: Extraction
    serialized: bytes
    node: DocumentNode
    """It assumes that the document becomes a node of its own."""


def prepare_extraction(extraction: Extraction) -> PreparedExtraction:
    node = derive_document_node(_mark_if_unscorable(_unite_versions([extraction])))
    return PreparedExtraction(extraction, serialize_extraction(extraction), node)


class DerivationCache:
    """Serves the forms in `prepared`, and derives those of a document that is merged or corrected."""

    def __init__(self, prepared: Iterable[PreparedExtraction] = ()) -> None:
        self._prepared = {each.extraction.document.id: each for each in prepared}

    def serialize_extraction(self, extraction: Extraction) -> bytes:
        found = self._prepared.get(extraction.document.id)
        return (
            found.serialized if found and found.extraction is extraction else serialize_extraction(extraction)
        )

    def derive_node(self, extraction: Extraction) -> DocumentNode:
        found = self._prepared.get(extraction.document.id)
        return (
            found.node if found and found.node.extraction == extraction else derive_document_node(extraction)
        )


def save_and_materialize(
    tx: Transaction,
    changed: Sequence[Submission],
    new_extractions: Mapping[str, Extraction],
    deleted: Sequence[Submission] = (),
    cache: DerivationCache | None = None,
) -> dict[str, SubmissionCluster]:
    """Save `changed`, remove `deleted`, recluster the affected submissions, and return each key's cluster."""
    cache = cache or DerivationCache()
    keys = [submission.key for submission in changed]
    previous = [*find_submissions(tx.run, keys).values(), *deleted]
    previous_owners = _find_contact_owners(tx, [*changed, *previous])
    # Most submissions are singletons, and saving them as such avoids a second write.
    assigned = [new if new.node else replace(new, node=new.key, shown=True) for new in changed]
    save_submissions(tx, assigned, new_extractions, cache.serialize_extraction)
    if deleted:
        tx.run(load_query("delete_submissions", __package__), keys=[submission.key for submission in deleted])
    # A contact that passes from one name to several, or back, reclusters that name's CVs.
    if pairs := list(previous_owners.items() ^ _find_contact_owners(tx, [*changed, *previous]).items()):
        keys += [
            row["key"]
            for row in tx.run(load_query("find_submissions_by_contact_and_name", __package__), pairs=pairs)
        ]

    related, corrections = _find_related_submissions(tx, keys)
    clusters = cluster_submissions(
        related,
        personal_contacts=_find_contact_owners(tx, related),
        must_link=list_document_key_pairs(corrections, CorrectionAction.SAME),
        cannot_link=list_document_key_pairs(corrections, CorrectionAction.APART),
    )
    # An edit can turn a version into a copy, which removes its text from the node.
    edited_nodes = {submission.node_key for submission in previous if submission.key in new_extractions}
    _materialize_clusters(tx, clusters, corrections, new_extractions, edited_nodes, cache)
    return {member.key: cluster for cluster in clusters for member in cluster.members}


def rematerialize_nodes(tx: Transaction, keys: Collection[str]) -> None:
    """Write the nodes of the submissions `keys` again, after a change to their corrections."""
    canonical = find_submissions(tx.run, find_node_keys(tx.run, keys))
    extractions = read_extractions(tx.run, canonical)
    submissions = [submission.with_extraction(extractions[key]) for key, submission in canonical.items()]
    save_and_materialize(tx, submissions, extractions)


def read_node_extraction(run: QueryRunner, node: str) -> Extraction:
    """Return what the node with the key `node` shows: its submissions, merged and corrected."""
    return read_node_extractions(run, [node])[node]


def read_node_extractions(run: QueryRunner, nodes: Collection[str]) -> dict[str, Extraction]:
    members = list_node_submissions(run, nodes)
    members_by_node = map_reduce(members, lambda member: member.node_key)
    clusters = [
        SubmissionCluster(members_by_node[key], canonical, sort_distinct_versions(members_by_node[key]))
        for key, canonical in require_submissions(run, nodes).items()
    ]
    extractions = read_extractions(run, [version.key for cluster in clusters for version in cluster.versions])
    corrections = find_applicable_corrections(run, [member.key for member in members])
    return {each.canonical.key: _build_node_extraction(each, extractions, corrections) for each in clusters}


def _find_contact_owners(tx: Transaction, submissions: Sequence[Submission]) -> dict[str, str]:
    """Return the name key of each contact of `submissions` that occurs under only one name."""
    contacts = list({contact for submission in submissions for contact in submission.contacts})
    rows = (
        tx.run(load_query("find_sole_owner_of_contacts", __package__), contacts=contacts) if contacts else []
    )
    return {row["contact"]: row["person"] for row in rows}


def _find_related_submissions(
    tx: Transaction, keys: Collection[str]
) -> tuple[list[Submission], list[Correction]]:
    """Return all submissions that can share a cluster with `keys`, transitively, and their corrections."""
    related: dict[str, Submission] = {}
    corrections: list[Correction] = []
    visited: set[str] = set()
    frontier = set(keys)
    while frontier:
        visited |= frontier
        rows = tx.run(load_query("find_related_submissions", __package__), keys=list(frontier))
        related |= parse_submissions(rows)
        corrections = find_applicable_corrections(tx.run, related)
        frontier = {*related, *flatten(list_document_key_pairs(corrections, CorrectionAction.SAME))} - visited
    return list(related.values()), corrections


def _materialize_clusters(
    tx: Transaction,
    clusters: Sequence[SubmissionCluster],
    corrections: Sequence[Correction],
    new_extractions: Mapping[str, Extraction],
    edited_nodes: Collection[str],
    cache: DerivationCache,
) -> None:
    """Assign each member to its cluster's node, and write the nodes whose id, text or corrections changed."""
    corrected_keys = {correction.document for correction in corrections}
    dirty_keys = {*new_extractions, *edited_nodes}
    reassigned, source_nodes, target_nodes = [], set(), set()
    for cluster in clusters:
        node = cluster.canonical.key
        for member in cluster.members:
            if (member.node, member.shown) == (node, member is cluster.latest):
                continue
            reassigned.append(replace(member, node=node, shown=member is cluster.latest))
            dirty_keys |= {member.key, member.node_key}
            if member.key in corrected_keys:
                dirty_keys.add(node)
            if member.node_key != node:
                source_nodes.add(member.node_key)
                target_nodes.add(node)
    save_submissions(tx, reassigned, {})
    stale_clusters = [
        cluster
        for cluster in clusters
        if any(member.key in dirty_keys for member in (cluster.canonical, *cluster.versions))
    ]
    version_keys = {version.key for cluster in stale_clusters for version in cluster.versions}
    extractions = {**read_extractions(tx.run, version_keys - new_extractions.keys()), **new_extractions}
    shown = (_build_node_extraction(cluster, extractions, corrections) for cluster in stale_clusters)
    write_document_nodes(tx, list(map(cache.derive_node, shown)))
    if any(correction.action is CorrectionAction.RENAME for correction in corrections):
        apply_renames(tx)
    delete_document_nodes(tx, source_nodes - {cluster.canonical.key for cluster in clusters})
    update_decision_edges(tx, source_nodes | target_nodes)


def _build_node_extraction(
    cluster: SubmissionCluster, extractions: Mapping[str, Extraction], corrections: Sequence[Correction]
) -> Extraction:
    versions = [extractions[version.key] for version in cluster.versions]
    is_cv = versions[0].document.kind is DocumentKind.CV
    union = _unite_versions(versions)
    fields = {name: value for name, value in union.document.fields.items() if name != "record_id"}
    if cluster.canonical.record_id is not None:
        fields["record_id"] = cluster.canonical.record_id
    document = replace(union.document, id=parse_document_id(cluster.canonical.key), fields=fields)
    member_keys = {member.key for member in cluster.members}
    node = replace(union, document=document)
    if entry_corrections := [c for c in corrections if c.entry_kind and c.document in member_keys]:
        node = apply_entry_corrections(node, entry_corrections)
    node = apply_corrections(node, corrections, member_keys)
    if is_cv and (node.mentions, node.career) != (union.mentions, union.career):
        node = derive_career_facts(node)
    node = _mark_if_unscorable(node)
    return node if node.mentions == versions[0].mentions else _recompute_profile_vector(node)


def _unite_versions(versions: Sequence[Extraction]) -> Extraction:
    return unite_cvs(versions) if versions[0].document.kind is DocumentKind.CV else versions[0]


def _mark_if_unscorable(node: Extraction) -> Extraction:
    claims = [mention for mention in node.mentions if mention.need is not Need.NOT_NEEDED]
    if node.document.kind is DocumentKind.AD or is_scorable(node.facts.language, claims):
        return node
    return replace(node, facts=replace(node.facts, unscorable=True))


def _recompute_profile_vector(extraction: Extraction) -> Extraction:
    # Most writes need no encoder, and importing it is slow.
    from talentgraph.nlp.encoders.phrase import PhraseEncoder
    from talentgraph.nlp.encoders.profile import compute_profile_vector

    return replace(extraction, profile=compute_profile_vector(extraction.edges, PhraseEncoder.load()))
