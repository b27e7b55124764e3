"""Clusters the submissions that are one document or one person.

The clusters depend only on the set of submissions, so every arrival order gives the same graph.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from itertools import permutations
from operator import itemgetter

from more_itertools import map_reduce

from talentgraph.pipeline.submissions.repository import Submission

KeyPair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class SubmissionCluster:
    """The submissions of one node, which takes its id from `canonical`."""

    members: list[Submission]
    canonical: Submission
    versions: list[Submission]
    """One member for each distinct content, newest first."""

    @property
    def latest(self) -> Submission:
        return self.versions[0]


def cluster_submissions(
    submissions: Iterable[Submission],
    personal_contacts: Collection[str],
    must_link: Collection[KeyPair],
    cannot_link: Collection[KeyPair],
) -> list[SubmissionCluster]:
    """Cluster `submissions` under the user's constraints. Each pair of `must_link` is (kept, absorbed)."""
    ordered = sorted(submissions, key=lambda submission: submission.arrival_order)
    members_by_key = {submission.key: [submission] for submission in ordered}
    separated_keys = map_reduce(
        (ends for pair in cannot_link for ends in permutations(pair)), itemgetter(0), itemgetter(1)
    )

    def get_clusters_smaller_first(left: str, right: str) -> list[list[Submission]]:
        """Return both clusters, the smaller first, so that only that one is traversed."""
        return sorted((members_by_key[right], members_by_key[left]), key=len)

    def merge_clusters(left: str, right: str) -> None:
        smaller, larger = get_clusters_smaller_first(left, right)
        if smaller is not larger:
            larger += smaller
            members_by_key.update((member.key, larger) for member in smaller)

    def can_merge(left: str, right: str) -> bool:
        smaller, larger = sides = get_clusters_smaller_first(left, right)
        if smaller is larger or all(any(member.has_own_id for member in side) for side in sides):
            return False
        return not any(
            members_by_key.get(key) is larger
            for member in smaller
            for key in separated_keys.get(member.key, ())
        )

    for kept, absorbed in must_link:
        if kept in members_by_key and absorbed in members_by_key:
            merge_clusters(kept, absorbed)
    for block in _group_by_content_and_contact(ordered, personal_contacts):
        compared_keys: dict[str | None, str] = {}
        for index, left in enumerate(block):
            # An earlier member of its cluster, with the same owner, has already tried the same merges.
            if members_by_key.get(compared_keys.get(left.owner, "")) is not members_by_key[left.key]:
                for right in block[index + 1 :]:
                    if not _has_owner_conflict(left, right) and can_merge(left.key, right.key):
                        merge_clusters(left.key, right.key)
                compared_keys[left.owner] = left.key

    kept_keys = {kept for kept, _ in must_link} - {absorbed for _, absorbed in must_link}

    def rank_member(member: Submission) -> tuple[bool, bool, tuple[float, str]]:
        return member.key not in kept_keys, not member.has_own_id, member.arrival_order

    return [
        SubmissionCluster(members, min(members, key=rank_member), sort_distinct_versions(members))
        for members in {id(members): members for members in members_by_key.values()}.values()
    ]


def _group_by_content_and_contact(
    submissions: list[Submission], personal_contacts: Collection[str]
) -> list[list[Submission]]:
    """Return the groups that share their content, then those that share a name and a personal contact."""
    blocks: dict[tuple[str, ...], list[Submission]] = defaultdict(list)
    for submission in submissions:
        blocks[submission.content,].append(submission)
        for contact in submission.contacts:
            if submission.person and contact in personal_contacts:
                blocks[submission.person, contact].append(submission)
    return [blocks[key] for key in sorted(blocks, key=lambda key: (len(key), key))]


def _has_owner_conflict(left: Submission, right: Submission) -> bool:
    """An agency's name and contacts can head the CVs of different people."""
    if left.content == right.content or not (left.owner and right.owner):
        return False
    return set(left.owner.split()).isdisjoint(right.owner.split())


def sort_distinct_versions(members: Iterable[Submission]) -> list[Submission]:
    """Return `members` without copies, newest first. A CV that lacks the latest job is never first."""
    newest_first = sorted(members, key=lambda member: (member.received_at, member.key), reverse=True)
    originals = {member.content: member for member in newest_first}.values()
    latest_job = max(member.latest_job or "" for member in originals)
    return sorted(
        originals,
        key=lambda member: (
            member.latest_job or latest_job,
            member.updated or str(date.fromtimestamp(member.received_at)),
            member.received_at,
            member.key,
        ),
        reverse=True,
    )
