"""The GPU server and the torch models, with torch's CPU device in place of CUDA."""

import numpy as np
import pytest
import torch

from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.extraction import Extractor
from talentgraph.nlp.gpu import serve_gpu_in_thread
from talentgraph.nlp.structure.ad_parser import load_ad_model
from talentgraph.nlp.tagging import cuda
from talentgraph.nlp.tagging.tagger import Tagger
from talentgraph.records import Document, DocumentKind

AD = "Data Analyst\n\nRequirements\n- Three years of SQL\n- Fluent German\n\nNice to have\n- Tableau\n"


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setattr(cuda, "get_torch_device", lambda _: torch.device("cpu"))
    return serve_gpu_in_thread().connect_scorer()


def test_gpu_server_gives_the_mentions_and_clauses_of_the_cpu(gpu):
    def extract_summary(tagger):
        [extraction] = Extractor(tagger, PhraseEncoder.load()).extract([Document(DocumentKind.AD, "1", AD)])
        mentions = [(mention.entity.name, mention.need) for mention in extraction.mentions]
        return mentions, [(clause.start, clause.end, clause.kind) for clause in extraction.clauses]

    mentions, clauses = extract_summary(Tagger(gpu=gpu))
    assert (mentions, clauses) == extract_summary(Tagger())
    assert (len(mentions), len(clauses)) == (4, 3)


def test_logits_of_an_ad_do_not_depend_on_its_batch(gpu):
    model = load_ad_model(gpu)
    [(_, alone)] = model.compute_logits([AD], 2027)
    (_, batched), _, (_, empty) = model.compute_logits([AD, AD * 12, ""], 2027)
    assert np.abs(alone - batched).mean() < 0.02
    assert len(empty) == 0
