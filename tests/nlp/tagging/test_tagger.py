"""The packaged model on simple cases. `tagger evaluate` measures its accuracy."""

import hashlib
import textwrap
from pathlib import Path

import pytest

from talentgraph.errors import InputError
from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.extraction import Extractor
from talentgraph.nlp.tagging.tagger import DEFAULT_MODEL_DIRECTORY, WEIGHTS_FILE, Tagger
from talentgraph.records import Document, DocumentKind

AD = (
    "We are hiring a Data Analyst. You need a Master's degree in Economics, experience with Python and SQL, "
    "excellent communication skills and fluent German."
)
FILLER = "The office is near the station, and there is a garden where lunch is served on warm days. "


@pytest.fixture(scope="module")
def tagger():
    return Tagger()


def tag_text(tagger, text):
    return [(" ".join(text[span.start : span.end].split()), span.label) for span in tagger.tag([text])[0]]


def test_all_six_labels_are_tagged(tagger):
    assert tag_text(tagger, AD) == [
        ("Data Analyst", "title"),
        ("Master's", "education_level"),
        ("Economics", "field_of_study"),
        ("Python", "technical_skill"),
        ("SQL", "technical_skill"),
        ("communication", "soft_skill"),
        ("German", "language"),
    ]


def test_model_has_heads_for_both_skillspan_layers(tagger):
    text = "You are able to work independently and you know Python ."
    assert tagger.scheme.heads[1:] == (("skill",), ("knowledge",))
    [[skill]], [[knowledge]] = tagger.tag([text], head=1), tagger.tag([text], head=2)
    assert text[skill.start : skill.end] == "work independently"
    assert text[knowledge.start : knowledge.end] == "Python"


def test_a_paragraph_that_ads_share_is_scored_once():
    tagger, scored = Tagger(), []
    score, tagger.score = tagger.score, lambda inputs: scored.extend(inputs) or score(inputs)
    extractor = Extractor(tagger, PhraseEncoder.load())
    texts = [f"{FILLER * 12}Ref {number}.\n\n{AD} {FILLER * 2}" for number in range(3)]
    ads = [Document(DocumentKind.AD, str(number), text) for number, text in enumerate(texts)]
    extractions = [*extractor.extract(ads[:2]), *extractor.extract(ads[2:])]
    assert [len(extraction.mentions) for extraction in extractions] == [7, 7, 7]
    assert sum(tagger.tokenizer.token_to_id("python") in ids for ids in scored) == 1


def test_a_sentence_about_the_employer_is_not_scored():
    tagger, scored = Tagger(), []
    score, tagger.score = tagger.score, lambda inputs: scored.extend(inputs) or score(inputs)
    text = (
        f"{AD} You will build reports for the finance team, and present them every month.\nAbout us\n"
        "Founded in 1969, the college has 6,000 students on a campus of 300 acres near the mountains. "
        "We are an equal opportunity employer, and do not discriminate on the basis of race or religion."
    )
    [extraction] = Extractor(tagger, PhraseEncoder.load()).extract([Document(DocumentKind.AD, "1", text)])
    [scored_text] = tagger.tokenizer.decode_batch(scored)
    assert "build reports" in scored_text
    assert "religion" not in scored_text
    assert "German" in {mention.entity.name for mention in extraction.mentions}


def test_long_document_is_tagged_to_its_end(tagger):
    assert set(tag_text(tagger, FILLER * 300 + AD)) >= {("Python", "technical_skill"), ("German", "language")}


def test_capitals_and_line_wrapping_change_nothing(tagger):
    uppercase_spans = tag_text(tagger, textwrap.fill(AD.upper(), 30))
    assert uppercase_spans == [(wording.upper(), label) for wording, label in tag_text(tagger, AD)]


def test_other_documents_in_the_batch_change_nothing():
    [single] = Tagger().tag([AD])
    batched = Tagger().tag([FILLER * 40, AD, "C++ ☃ 50lbs"])[1]
    assert [(span, span.confidence) for span in batched] == [(span, span.confidence) for span in single]


def test_text_without_words_has_no_spans(tagger):
    assert tagger.tag(["", " \n "]) == [[], []]


def test_the_card_describes_these_weights(tagger):
    assert (
        hashlib.sha256((DEFAULT_MODEL_DIRECTORY / WEIGHTS_FILE).read_bytes())
        .hexdigest()
        .startswith(tagger.id)
    )
    assert tagger.card["recipe"]["distillation"]["em"]
    cases = Path(__file__).parents[3] / "scripts" / "tagger_cases.txt"
    assert hashlib.sha256(cases.read_bytes()).hexdigest() in [
        corpus["sha256"] for corpus in tagger.card["data"]["train"]
    ]
    assert sum(file.stat().st_size for file in DEFAULT_MODEL_DIRECTORY.iterdir()) < 40_000_000


def test_directory_without_a_model_is_rejected(tmp_path):
    with pytest.raises(InputError) as error:
        Tagger(tmp_path)
    assert error.value.code == "model_file_missing"


def test_hub_name_is_downloaded_unless_it_is_a_local_path(tagger, tmp_path, monkeypatch):
    downloaded = []
    monkeypatch.setattr(
        "huggingface_hub.snapshot_download",
        lambda name, **_: downloaded.append(name) or DEFAULT_MODEL_DIRECTORY,
    )
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    assert Tagger("team/tagger").id == Tagger("shipped").id == tagger.id
    with pytest.raises(InputError, match="models/typo has no"):
        Tagger("models/typo")
    assert downloaded == ["team/tagger"]


def test_auto_resolves_a_device_and_an_unknown_device_is_rejected(tagger):
    assert tag_text(Tagger(device="auto"), AD) == tag_text(tagger, AD)
    with pytest.raises(InputError, match="auto, cpu or cuda"):
        Tagger(device="gpu")
