import csv
import gzip
import io
import json

import numpy as np
import onnx
import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from talentgraph.errors import InputError
from talentgraph.ingest.esco import read_esco
from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.grouping import entity_for
from talentgraph.nlp.linking.concepts import ConceptIndex
from talentgraph.pipeline.linking import link_hypernyms_and_neighbours
from talentgraph.records import Label
from talentgraph.taxonomy import Concept, Pillar
from tests.support.extractions import make_cv_extraction, write_extractions

SKILLS = [
    ("s:budget", "manage budgets", "oversee budgets\ncontrol spending", "Plan and watch a budget."),
    ("s:python", "Python (computer programming)", "Python 3", "Writing programs in Python."),
    ("s:react", "react to emergencies", "react calmly", "Respond when something goes wrong."),
    ("s:kiln", "fire a kiln", "kiln firing\nfiring kilns", "Kiln firing."),
    ("s:mercury1", "mercury (metal)", "", "Mercury."),
    ("s:mercury2", "mercury (planet)", "", "Mercury."),
    ("s:postgres", "Postgres", "", "A database, café-tested."),
]
OCCUPATIONS = [
    ("o:nurse", "registered nurse", "ward nurse", "Cares for patients."),
    ("o:coach", "business coach", "coach", "Coach."),
]
ENTITIES = [
    "budget management",
    "Python",
    "React",
    "kiln firing",
    "mercury",
    "PostgreSQL",
    "juggling",
    "title:RN",
    "title:Coach",
    "title:Assistant Business Coach",
]
LINKS = {
    "Budget management": "s:budget",
    "Python": "s:python",
    "Kiln firing": "s:kiln",
    "PostgreSQL": "s:postgres",
    "Registered Nurse": "o:nurse",
}


def to_csv(rows, delimiter=","):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(
        [("conceptUri", "preferredLabel", "altLabels", "description"), *rows]
    )
    return file.getvalue()


def write_esco(directory, skills=SKILLS, suffix=".csv", delimiter=",", encode=str.encode):
    directory.mkdir(parents=True)
    for name, rows in (("skills_en", skills), ("occupations_en", OCCUPATIONS)):
        (directory / f"{name}{suffix}").write_bytes(encode(to_csv(rows, delimiter)))
    return directory


@pytest.fixture
def esco(tmp_path):
    return write_esco(tmp_path / "esco")


def read_concept_links(store):
    rows = store.read("MATCH (e:Entity)-[:MAPS_TO]->(c:Concept) RETURN e.name AS name, c.uri AS uri")
    assert len(rows) == len({row["name"] for row in rows})
    return {row["name"]: row["uri"] for row in rows}


@pytest.mark.parametrize(
    "options",
    [
        {"suffix": ".csv.gz", "encode": lambda text: gzip.compress(text.encode())},
        {"encode": lambda text: text.encode("utf-8-sig"), "delimiter": ";"},
        {"encode": lambda text: text.encode("utf-16"), "delimiter": "\t"},
        {"encode": lambda text: f"sep=;\nESCO\n\n{text}  \n".encode("cp1252"), "delimiter": ";"},
        {
            "encode": lambda text: (
                text.replace("conceptUri,", "Concept URI, ").replace("e b", "e\xa0b").encode()
            )
        },
    ],
)
def test_esco_is_read_in_any_encoding_and_delimiter(esco, tmp_path, options):
    write_esco(tmp_path / "other" / "ESCO dataset - v1.2.0", **options)
    assert read_esco(tmp_path / "other") == read_esco(esco)
    assert read_esco(esco)[2].aliases == ("oversee budgets", "control spending")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("skills_fr.csv", to_csv(SKILLS).encode(), "has no skills_en.csv"),
        ("skills_en.csv", b"", "no conceptUri column"),
        ("skills_en.csv", to_csv([]).encode(), "lists no concept"),
        ("skills_en.csv", to_csv(SKILLS).encode()[:90], "damaged"),
        ("skills_en.csv.gz", gzip.compress(to_csv(SKILLS).encode())[:90], "damaged"),
    ],
)
def test_invalid_esco_file_is_rejected_and_changes_nothing(graph, esco, name, content, message):
    before = graph.taxonomy.load(esco)
    (esco / "skills_en.csv").unlink()
    (esco / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        graph.taxonomy.load(esco)
    assert graph.taxonomy.status() == before


def test_only_unambiguous_entities_are_linked(store, esco, cli):
    write_extractions(store, make_cv_extraction("c", *ENTITIES))
    result = cli("taxonomy", "load", esco, "--json")
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"pillar": "skill", "concepts": 7, "linked": 4},
        {"pillar": "occupation", "concepts": 2, "linked": 1},
    ]
    assert read_concept_links(store) == LINKS


def test_entities_that_come_later_get_the_same_links(graph, store, esco):
    graph.taxonomy.load(esco)
    write_extractions(store, make_cv_extraction("c", *ENTITIES))
    link_hypernyms_and_neighbours(store, graph.context.encoder)
    assert read_concept_links(store) == LINKS


def test_another_download_replaces_the_first_and_remove_keeps_the_entities(graph, store, esco, tmp_path):
    write_extractions(store, make_cv_extraction("c", "Python", "budget management"))
    graph.taxonomy.load(esco)
    graph.taxonomy.load(write_esco(tmp_path / "next", skills=[("s:new", "Python", "", "")]))
    assert read_concept_links(store) == {"Python": "s:new"}
    graph.taxonomy.remove()
    assert [coverage.concepts for coverage in graph.taxonomy.status()] == [0, 0]
    assert store.read("MATCH (e:Entity) RETURN count(e) AS n, count(e.mapped) AS marked") == [
        {"n": 2, "marked": 0}
    ]


def write_tiny_encoder(directory):
    """Write an ONNX model in which only "kiln" and "kilns" have a vector, and it is the same."""
    directory.mkdir()
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "kiln": 1, "kilns": 2}, unk_token="?"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.save(str(directory / "tokenizer.json"))
    helper = onnx.helper
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "tiny",
        [helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["phrases", "tokens"])],
        [helper.make_tensor_value_info("states", onnx.TensorProto.FLOAT, ["phrases", "tokens", 2])],
        [onnx.numpy_helper.from_array(np.array([[0.001, 0], [0, 1], [0, 1]], np.float32), "table")],
    )
    onnx.save(
        helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)]),
        directory / "model.onnx",
    )
    return str(directory)


def test_a_named_encoder_is_kept_for_entities_that_come_later(graph, store, esco, tmp_path):
    graph.taxonomy.load(esco, encoder=write_tiny_encoder(tmp_path / "encoder"))
    write_extractions(store, make_cv_extraction("c", "raku kiln firing"))
    link_hypernyms_and_neighbours(store, graph.context.encoder)
    assert read_concept_links(store) == {"Raku kiln firing": "s:kiln"}
    assert store.read("MATCH (c:Concept {uri: 's:kiln'}) RETURN c.vector AS vector") == [{"vector": [0, 127]}]


def test_directory_without_an_encoder_is_rejected(graph, esco):
    with pytest.raises(InputError, match=r"has no tokenizer\.json"):
        graph.taxonomy.load(esco, encoder=str(esco))


@pytest.mark.parametrize(
    ("wording", "concept_name", "is_linked"),
    [
        ("Apache Spark", "SPARK", False),
        ("assembly", "Assembly (computer programming)", False),
        ("frostbite", "Frostbite (digital game creation systems)", False),
        ("Slack", "slack", False),
        ("Swift", "Swift (computer programming)", True),
        ("Db2", "DB2", True),
        ("carpentry", "carpentry", True),
    ],
)
def test_homonym_of_a_label_is_not_linked(wording, concept_name, is_linked):
    index = ConceptIndex([Concept("s:1", Pillar.SKILL, concept_name)], PhraseEncoder.load())
    [link] = index.link_entities([entity_for(Label.TECHNICAL_SKILL, wording)])
    assert (link is not None) == is_linked
