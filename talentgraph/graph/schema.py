"""The labels and relationship types of documents and entities."""

from talentgraph.records import DocumentKind, Label

DOCUMENT_LABELS = {DocumentKind.AD: "Ad", DocumentKind.CV: "Candidate"}
EDGE_TYPES = {DocumentKind.AD: "REQUIRES", DocumentKind.CV: "HAS"}
ENTITY_LABELS = {label: label.title().replace("_", "") for label in Label}
