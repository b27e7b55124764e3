"""A Bloom perspective. Bloom publishes no schema, so this follows the files that Bloom 2.2 exports."""

import time
import uuid
from typing import Any

from talentgraph.queries.catalogue import QueryParameter
from talentgraph.queries.exports.cypher_scripts import CypherScript, build_graph_scripts
from talentgraph.queries.exports.schema import (
    CATEGORIES,
    EDGE_COLOUR,
    EDGE_PROPERTIES,
    ENTITY,
    HIDDEN_EDGE_TYPES,
    NodeCategory,
    PropertyTypes,
)

Json = dict[str, Any]

# Bloom's name for each type of parameter, and the label and property from which it suggests values.
_PARAMETER_TYPES = {
    "int": ("Integer", None, None),
    "bool": ("Boolean", None, None),
    "type": ("String", "EntityType", "name"),
    "ad": ("String", "Ad", "id"),
    "candidate": ("String", "Candidate", "id"),
    "entity": ("String", "Entity", "name"),
    "title": ("String", "Title", "name"),
    "seniority": ("String", "Position", "seniority"),
    "organization": ("String", "Organization", "name"),
    "credential": ("String", "Credential", "name"),
}
_ENTITY_LABELS = [category.label for category in CATEGORIES if category.visible is ENTITY.visible]
_PATH_SEGMENTS = (
    (["Ad"], "REQUIRES", _ENTITY_LABELS),
    (["Candidate"], "HAS", _ENTITY_LABELS),
    (["Candidate"], "HELD", ["Position"]),
    (["Candidate"], "STUDIED", ["Education"]),
    (["Candidate"], "LISTS", ["Credential"]),
    (["Position"], "HAS_TITLE", ["Title"]),
    (["Education"], "IN_FIELD", ["FieldOfStudy"]),
    (["Position", "Education"], "AT", ["Organization"]),
    (["Ad"], "POSTED_BY", ["Organization"]),
    (["Ad"], "REPOST_OF", ["Ad"]),
    (_ENTITY_LABELS, "OF_TYPE", ["EntityType"]),
    (_ENTITY_LABELS, "MAPS_TO", ["Concept"]),
    *(([label], type, [label]) for label in _ENTITY_LABELS for type in ("KIND_OF", "RELATED_TO")),
)


def build_perspective() -> Json:
    now = int(time.time() * 1000)
    times = {"createdAt": now, "lastEditedAt": now}
    return {
        "name": "talentgraph",
        "id": str(uuid.uuid4()),
        "version": "2.2.0",
        **times,
        "categories": [
            _build_node_category(index, category) | times for index, category in enumerate(CATEGORIES, 1)
        ],
        "labels": {
            category.label: _build_property_keys(category.label, {**category.visible, **category.hidden})
            for category in (*CATEGORIES, ENTITY)
        },
        "relationshipTypes": [
            _build_relationship_type(type) for type in (*EDGE_PROPERTIES, *HIDDEN_EDGE_TYPES)
        ],
        "palette": {"colors": [category.colour for category in CATEGORIES], "currentIndex": 0},
        "templates": [
            _build_search_phrase(now + index, script) for index, script in enumerate(build_graph_scripts())
        ],
        "sceneActions": [],
        "hiddenCategories": [],
        "hiddenRelationshipTypes": list(HIDDEN_EDGE_TYPES),
        # Internal nodes have no category.
        "hideUncategorisedData": True,
        "isAuto": False,
        "parentPerspectiveId": None,
        "history": [],
        "metadata": {
            "pathSegments": [
                {"source": source, "relationshipType": type, "target": target}
                for sources, type, targets in _PATH_SEGMENTS
                for source in sources
                for target in targets
            ],
            "indexes": [
                {"label": label, "type": "native", "propertyKeys": [key]}
                for label, key in (
                    ("Ad", "id"),
                    ("Candidate", "id"),
                    ("Entity", "key"),
                    ("Organization", "key"),
                )
            ],
            "stats": {"labels": {}, "relationshipTypes": {}},
        },
    }


def _build_node_category(index: int, category: NodeCategory) -> Json:
    return {
        "id": index,
        "name": category.label,
        "labels": [category.label],
        "properties": [
            {"name": name, "exclude": name in category.hidden, "dataType": type}
            for name, type in {**category.visible, **category.hidden}.items()
        ],
        "captionKeys": list(category.caption),
        "color": category.colour,
        "size": 2 if category.is_document else 1,
        "icon": "no-icon",
    }


def _build_relationship_type(type: str) -> Json:
    return {
        "id": type,
        "name": type,
        "properties": _build_property_keys(type, EDGE_PROPERTIES.get(type, {})),
        "captionKeys": ["0_REL_TYPE_CAPTION_KEY"],
        "color": EDGE_COLOUR,
        "size": 1,
    }


def _build_property_keys(label_or_type: str, properties: PropertyTypes) -> list[Json]:
    return [
        {"propertyKey": name, "type": label_or_type, "dataType": type} for name, type in properties.items()
    ]


def _build_search_phrase(created_at: int, script: CypherScript) -> Json:
    return {
        "id": f"tmpl:{created_at}",
        "createdAt": created_at,
        "name": script.query.question,
        "text": script.phrase,
        "cypher": script.cypher,
        "params": list(map(_build_parameter, script.parameters)),
        "isUpdateQuery": None,
        "hasCypherErrors": False,
    }


def _build_parameter(parameter: QueryParameter) -> Json:
    type, label, key = _PARAMETER_TYPES[parameter.type]
    return {
        "name": f"${parameter.name}",
        "dataType": type,
        "collapsed": False,
        "suggestionLabel": label,
        "suggestionProp": key,
        "suggestionBoolean": False,
        "cypher": None,
    }
