"""The labels, properties and colours that external tools get. Everything else is internal."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from talentgraph.graph.schema import ENTITY_LABELS
from talentgraph.records import Label

PropertyTypes = Mapping[str, str]
"""Property names with their Bloom data types."""


def _map_property_names_to_types(**names_by_type: str) -> PropertyTypes:
    return {name: type for type, names in names_by_type.items() for name in names.split()}


@dataclass(frozen=True, slots=True)
class NodeCategory:
    label: str
    colour: str
    caption: tuple[str, ...]
    visible: PropertyTypes
    hidden: PropertyTypes = field(default_factory=dict)
    is_document: bool = False


_HIDDEN_DOCUMENT_PROPERTIES = _map_property_names_to_types(
    string="text fields origin digest tagger record_id board email phone language search_text search_caption"
    " search_title clauses features",
    number="written_at",
    array="embedding search_phones place_keys",
)
_PLACE_PROPERTIES = _map_property_names_to_types(
    string="place town region country country_code", point="coordinates"
)
AD = NodeCategory(
    "Ad",
    "#b4bbc9",
    ("title",),
    {
        **_map_property_names_to_types(
            string="id title status company location url posted expires pay category"
        ),
        **_map_property_names_to_types(string="seniority contract remote", number="years"),
        **_PLACE_PROPERTIES,
    },
    {
        **_HIDDEN_DOCUMENT_PROPERTIES,
        **_map_property_names_to_types(string="posting closed_because", number="unlisted_since"),
    },
    is_document=True,
)
CANDIDATE = NodeCategory(
    "Candidate",
    "#6fd0d6",
    ("name", "title"),
    {
        **_map_property_names_to_types(string="id name title updated", number="years", bigint="level"),
        **_PLACE_PROPERTIES,
    },
    {
        **_HIDDEN_DOCUMENT_PROPERTIES,
        **_map_property_names_to_types(string="location url company posted expires pay category"),
        **_map_property_names_to_types(array="job_titles job_starts job_ends"),
    },
    is_document=True,
)
POSITION = NodeCategory(
    "Position",
    "#e3d3f7",
    ("title",),
    _map_property_names_to_types(
        string="title employer seniority start end", bigint="months", boolean="is_current"
    ),
    _map_property_names_to_types(
        string="key search_title", bigint="first_month last_month", array="entity_keys"
    ),
)
EDUCATION = NodeCategory(
    "Education",
    "#fcdcc6",
    ("degree", "field"),
    _map_property_names_to_types(string="degree field school status end", bigint="level"),
    _map_property_names_to_types(string="key"),
)
ORGANIZATION = NodeCategory(
    "Organization", "#c9d68a", ("name",), _map_property_names_to_types(string="key name")
)
ANONYMOUS_PROPERTIES = {
    "Candidate": ("years", "level"),
    "Position": ("seniority", "months", "is_current"),
    "Education": ("level", "status"),
}
"""What an anonymized node keeps. `id` is excluded: a file name often contains the person's name."""

ENTITY = NodeCategory(
    "Entity",
    "#d9d9d9",
    ("name",),
    _map_property_names_to_types(string="key name", bigint="level"),
    _map_property_names_to_types(string="search_name mapped", number="embedding_weight", array="embedding"),
)
# The hues are those of the web UI.
_ENTITY_COLOURS = {
    Label.TITLE: "#cbaef0",
    Label.TECHNICAL_SKILL: "#9cc5f7",
    Label.SOFT_SKILL: "#9edbb0",
    Label.LANGUAGE: "#f5a9cb",
    Label.FIELD_OF_STUDY: "#f5d77c",
    Label.EDUCATION_LEVEL: "#f9b48c",
}
CATEGORIES = (
    AD,
    CANDIDATE,
    POSITION,
    EDUCATION,
    ORGANIZATION,
    # Bloom gives a node the first category that it has a label of.
    NodeCategory("Credential", "#7fa8e8", ENTITY.caption, ENTITY.visible, ENTITY.hidden),
    *(
        NodeCategory(
            ENTITY_LABELS[label], _ENTITY_COLOURS[label], ENTITY.caption, ENTITY.visible, ENTITY.hidden
        )
        for label in Label
    ),
    NodeCategory("EntityType", ENTITY.colour, ("name",), _map_property_names_to_types(string="name")),
    NodeCategory(
        "Concept",
        "#d9c8ae",
        ("name",),
        _map_property_names_to_types(string="uri name pillar description", array="aliases"),
        _map_property_names_to_types(array="vector"),
    ),
)

EDGE_COLOUR = "#8a92a2"
EDGE_PROPERTIES = {
    "REQUIRES": _map_property_names_to_types(
        string="need proficiency", bigint="count choice", number="years"
    ),
    "HAS": _map_property_names_to_types(string="proficiency last_used", bigint="count months"),
    "LISTS": _map_property_names_to_types(string="status", bigint="year"),
    "HELD": {},
    "HAS_TITLE": {},
    "STUDIED": {},
    "IN_FIELD": {},
    "AT": {},
    "POSTED_BY": {},
    "KIND_OF": {},
    "RELATED_TO": _map_property_names_to_types(number="similarity"),
    "REPOST_OF": {},
    "OF_TYPE": {},
    "MAPS_TO": _map_property_names_to_types(number="score"),
}
HIDDEN_EDGE_TYPES = ("CONSIDERED_FOR",)
"""These edges store recruiters' notes."""
