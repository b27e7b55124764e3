"""The labels of the ad model, and the layout of its output columns."""

from talentgraph.nlp.structure.labels import compute_head_column_slices
from talentgraph.records import ClauseKind, Need

# A hiring manager screens on a key requirement, and not on a minor one.
CLAUSE_LABELS = ("key", "minor")
KEY_TAGS, MINOR_TAGS = slice(1, 3), slice(3, 5)
# The three workplaces are only an auxiliary training objective, because rules find them more reliably.
TERM_LABELS = ("remote", "hybrid", "onsite", "pay", "seniority")
NON_REQUIREMENT_SECTIONS = ("employer", "benefits", "application", "legal")
AD_SECTIONS = ("role", "duties", "required", "preferred", *NON_REQUIREMENT_SECTIONS)

# Five classifiers for each word: its BIO tag as a clause and as a term of the job, its clause's kind and
# need, and its section.
AD_HEAD_SIZES = (
    2 * len(CLAUSE_LABELS) + 1,
    2 * len(TERM_LABELS) + 1,
    len(ClauseKind),
    len(Need),
    len(AD_SECTIONS),
)
AD_HEAD_COLUMNS = compute_head_column_slices(AD_HEAD_SIZES)
