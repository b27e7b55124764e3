"""Agreement of needs and work histories with the model-labelled sample beside this file, and time taken.

Usage: python -m benchmarks.accuracy.reading DATA
"""

import gzip
import json
import sys
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from typing import Any

from talentgraph import TalentGraph
from talentgraph.nlp.parsing import parse_document
from talentgraph.records import Document, DocumentKind, Mention

LABELLED_AT = datetime(2027, 1, 2, tzinfo=UTC).timestamp()
"""The labels count "present" up to this month."""


def read_labelled_documents(data_directory: Path, labels: list[dict[str, Any]]) -> list[Document]:
    rows = {}
    for name in {label["set"] for label in labels}:
        with gzip.open(next(data_directory.glob(f"*/{name}/*.jsonl.gz"))) as lines:
            rows |= {(name, row["id"]): row for row in map(json.loads, lines)}
    documents = []
    for label in labels:
        row = rows[label["set"], label["id"]]
        title, text = row["title"], row["text"]
        text = text if text.startswith(title) else f"{title}\n\n{text}"
        kind = DocumentKind.AD if "need" in label else DocumentKind.CV
        documents.append(Document(kind, row["id"], text, title, read_at=LABELLED_AT))
    return documents


def main(data_directory: Path) -> None:
    lines = Path(__file__).with_name("reading_labels.jsonl").read_bytes().splitlines()
    labels = [json.loads(line) for line in lines]
    documents = read_labelled_documents(data_directory, labels)
    extractions = TalentGraph.open().context.extract(documents)
    agreed: Counter[str] = Counter()
    total: Counter[str] = Counter()
    seconds, untagged_count = [], 0
    for label, document, extraction in zip(labels, documents, extractions, strict=True):
        mentions = [Mention(mention.start, mention.end, mention.entity) for mention in extraction.mentions]
        started = time.thread_time()
        parsed = parse_document(document, mentions)
        seconds.append(time.thread_time() - started)
        if document.kind is DocumentKind.AD:
            # A labelled span that this tagger does not mark has no need to compare.
            overlapping = [
                mention
                for mention in parsed.mentions
                if mention.start < label["end"] and label["start"] < mention.end
            ]
            checks = {label["need"]: overlapping[0].need == label["need"]} if overlapping else {}
            untagged_count += not overlapping
        else:
            years, jobs = extraction.facts.years or 0, extraction.facts.jobs
            checks = {"years": abs(years - label["years"]) <= 0.5, "jobs": len(jobs) == label["jobs"]}
        total.update(checks.keys())
        agreed.update(name for name, passed in checks.items() if passed)
    for name, count in sorted(total.items()):
        print(f"{name}: {agreed[name]} of {count}")
    print(f"labelled mentions that the tagger did not mark: {untagged_count}")
    print(f"median CPU time per document: {median(seconds) * 1000:.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
