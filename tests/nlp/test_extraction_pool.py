import multiprocessing
from contextlib import suppress

import pytest

from talentgraph import TalentGraph
from talentgraph.errors import InputError, UnavailableError
from talentgraph.nlp.extraction_pool import ExtractionPool
from talentgraph.records import Document, DocumentKind, IngestResult

TOOLS = ("Python", "SQL", "Excel")
ADS = [
    Document(DocumentKind.AD, str(index), f"Analyst {index}\nYou know {TOOLS[index % 3]}.")
    for index in range(150)
]


def test_processes_return_the_results_of_one_process_in_order():
    documents = [*ADS[:70], Document(DocumentKind.AD, "empty", " "), *ADS[70:]]
    with TalentGraph.open() as graph:
        expected = list(graph.extract(documents, "ad"))
    other_processes = set(multiprocessing.active_children())
    with TalentGraph.open(processes=2) as graph:
        results = list(graph.extract(documents, "ad"))
        assert len(set(multiprocessing.active_children()) - other_processes) == 2
    assert set(multiprocessing.active_children()) <= other_processes
    assert results == expected
    assert isinstance(results[70], IngestResult)
    assert results[-1].mentions[-1].entity.name == "Microsoft Excel"


def test_invalid_model_and_killed_process_are_reported(tmp_path):
    other_processes = set(multiprocessing.active_children())
    pool = ExtractionPool(str(tmp_path), "cpu", 1)
    with pytest.raises(InputError, match=r"has no tagger\.json"):
        list(pool.extract(ADS[:1]))
    [process] = set(multiprocessing.active_children()) - other_processes
    process.kill()
    with pytest.raises(UnavailableError, match="process was killed"):
        list(pool.extract(ADS[:1]))
    with suppress(UnavailableError):
        pool.extract(ADS[:1])
    with pytest.raises(InputError, match=r"has no tagger\.json"):
        list(pool.extract(ADS[:1]))
    pool.close()
