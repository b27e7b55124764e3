"""What matching reads of one CV, whether it is stored or not."""

from typing import NamedTuple, Self

from talentgraph.errors import NotFoundError
from talentgraph.graph.store import Store, load_query
from talentgraph.nlp.judging.judge import Judge
from talentgraph.nlp.judging.record import MatchRecord
from talentgraph.queries.matching.explanation import DocumentCaption
from talentgraph.records import Extraction, is_scorable


class CvFeatures(NamedTuple):
    """The score sees only `record`."""

    caption: DocumentCaption
    record: MatchRecord
    language: str | None
    is_scorable: bool

    @classmethod
    def from_extraction(cls, extraction: Extraction) -> Self:
        from talentgraph.nlp.judging.encoding import encode_document

        [record] = Judge.load().embed_cvs([encode_document(extraction)])
        document, language = extraction.document, extraction.facts.language
        caption = DocumentCaption(document.id, document.name, document.title, document.text)
        return cls(caption, record, language, is_scorable(language, extraction.edges))


def read_cv(store: Store, id: str) -> CvFeatures:
    for row in store.read(load_query("read_cv", __package__), id=id):
        [record] = Judge.load().embed_cvs([MatchRecord.from_property(row["features"])])
        return CvFeatures(DocumentCaption(id, *row["caption"]), record, row["language"], row["is_scorable"])
    raise NotFoundError("document_just_removed", "{id} has just been removed.", id=id)
