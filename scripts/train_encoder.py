"""Train the word vectors of `talentgraph.nlp.encoders.phrase`. docs/matching.md gives the command.

Part of each vector is a sentence encoder's embedding of the word, which captures synonyms. The rest starts
from that embedding and is trained contrastively, with in-batch negatives, on pairs of phrase bags: a title
and its skills, two jobs with one title, two parts of a document, a phrase and its context, and two names of a
concept.
"""

import argparse
import csv
import gzip
import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import torch
from more_itertools import chunked
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from talentgraph.nlp.encoders.phrase import PHRASE_DIMENSIONS, PhraseEncoder, build_bigrams, tokenize_phrase
from talentgraph.nlp.encoders.profile import LABEL_WEIGHTS

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MAX_WORDS, MAX_BIGRAMS = 18_000, 6_000
STEPS, BATCH_SIZE, LEARNING_RATE, TEMPERATURE, SEED = 1400, 256, 6e-3, 0.1, 1
SEMANTIC_DIMENSIONS, SEMANTIC_WEIGHT = 80, 0.65

Bag = Sequence[str]
Sampler = Callable[[], tuple[Bag, Bag]]
rng = random.Random(SEED)


def read_table(path: Path, delimiter: str = ",") -> Iterator[dict[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file, delimiter=delimiter)


def read_documents(paths: Sequence[Path], pools: Path) -> list[list[dict[str, str]]]:
    """Return the mentions of each document, except those that matching is fitted or evaluated on."""
    graded = [json.loads(line) for file in pools.glob("*.jsonl") for line in file.read_text().splitlines()]
    held_out = {name for pool in graded for name in (pool["ad"], *pool["grades"])}
    documents = {}
    for path in paths:
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            mentions = [mention for mention in row["mentions"] if mention["need"] != "not_needed"]
            if row["id"].partition(":")[2] not in held_out and len(mentions) >= 12:
                # An employer's near-copies of one ad would teach its wording, not the work.
                documents[frozenset(mention["name"] for mention in mentions[:12])] = mentions
    return list(documents.values())


def read_concepts(taxonomies: Path) -> tuple[list[Bag], list[Bag], list[tuple[Bag, Bag]]]:
    """Return the names of each skill, the names of each occupation, and each occupation with its skills."""
    esco, onet = taxonomies / "esco", taxonomies / "onet"
    skills, occupations = (
        {
            row["conceptUri"]: [row["preferredLabel"], *row["altLabels"].splitlines()]
            for row in read_table(esco / name)
        }
        for name in ("skills_en.csv.gz", "occupations_en.csv.gz")
    )
    essential_skills = defaultdict(list)
    for row in read_table(esco / "occupationSkillRelations.csv.gz"):
        if row["relationType"] == "essential" and row["occupationUri"] in occupations:
            essential_skills[row["occupationUri"]] += skills.get(row["skillUri"], [])[:1]
    for row in read_table(onet / "Sample of Reported Titles.txt", "\t"):
        occupations.setdefault(row["Title"], [row["Title"]]).append(row["Reported Job Title"])
    return (
        list(skills.values()),
        list(occupations.values()),
        [(occupations[uri], essential_skills[uri]) for uri in essential_skills],
    )


def build_samplers(
    documents: list[list[dict[str, str]]], taxonomies: Path
) -> tuple[list[Sampler], list[Bag]]:
    """Return the pair samplers, and the bags that the vocabulary is counted over."""
    skills, occupations, occupation_skills = read_concepts(taxonomies)
    weighted_names = [
        [mention["name"] for mention in mentions if mention["label"] in LABEL_WEIGHTS]
        for mentions in documents
    ]
    weighted_names = [names for names in weighted_names if len(names) >= 6]
    jobs = []
    for mentions in documents:
        # The mentions of one job in a CV share its end date; those of an ad have none.
        by_job = defaultdict(list)
        for mention in mentions:
            by_job[mention["last_used"]].append(mention)
        for job in by_job.values():
            titles = [mention["name"] for mention in job[:3] if mention["label"] == "title"]
            duties = [
                mention["name"]
                for mention in job
                if mention["label"] in ("technical_skill", "field_of_study")
            ]
            if titles and len(duties) >= 3:
                jobs.append((titles[:1], duties))

    def sample_phrases(bag: Bag, max_count: int) -> Bag:
        return rng.sample(bag, rng.randint(1, min(max_count, len(bag))))

    def sample_document_halves() -> tuple[Bag, Bag]:
        names = rng.choice(weighted_names)
        split_index = rng.randint(2, len(names) - 2)
        return sample_phrases(names[:split_index], 20), sample_phrases(names[split_index:], 20)

    def sample_phrase_and_context() -> tuple[Bag, Bag]:
        mentions = rng.choice(documents)
        index = rng.randrange(len(mentions))
        context = [
            mention["name"]
            for mention in mentions[max(index - 4, 0) : index + 5]
            if mention is not mentions[index]
        ]
        return [mentions[index]["name"]], sample_phrases(context, 8)

    by_title = defaultdict(list)
    for titles, duties in jobs:
        by_title[titles[0]].append(duties)
    # A title is weighted by the square root of its count, so that rare occupations are learned too.
    title_groups = [
        group for group in by_title.values() if len(group) > 1 for _ in range(math.isqrt(len(group)))
    ]

    def sample_jobs_with_same_title() -> tuple[Bag, Bag]:
        first, second = rng.sample(rng.choice(title_groups), 2)
        return sample_phrases(first, 16), sample_phrases(second, 16)

    def create_title_sampler(rows: Sequence[tuple[Bag, Bag]]) -> Sampler:
        return lambda: (sample_phrases((row := rng.choice(rows))[0], 1), sample_phrases(row[1], 16))

    def create_alias_sampler(concepts: Sequence[Bag]) -> Sampler:
        multi_name_concepts = [names for names in concepts if len(names) > 1]
        return lambda: ((pair := rng.sample(rng.choice(multi_name_concepts), 2))[:1], pair[1:])

    samplers = [
        sample_document_halves,
        sample_phrase_and_context,
        sample_jobs_with_same_title,
        create_title_sampler(jobs),
        create_title_sampler(occupation_skills),
        create_alias_sampler(skills),
        create_alias_sampler(occupations),
    ]
    return samplers, [
        *([mention["name"] for mention in mentions] for mentions in documents),
        *skills,
        *occupations,
    ]


def build_vocabulary(bags: Sequence[Bag]) -> dict[str, float]:
    """Map the most frequent words and bigrams to the initial norms of their vectors."""
    words, pairs = Counter[str](), Counter[str]()
    for bag in bags:
        phrases = [tokenize_phrase(phrase) for phrase in bag]
        words.update(sorted({word for phrase in phrases for word in phrase}))
        pairs.update(sorted({pair for phrase in phrases for pair in build_bigrams(phrase)}))
    norms = {word: min(math.log(len(bags) / count), 7) / 7 for word, count in words.most_common(MAX_WORDS)}
    return norms | {pair: 0.4 for pair, _ in pairs.most_common(MAX_BIGRAMS)}


@torch.no_grad()
def initialize_vectors(norms: dict[str, float]) -> torch.Tensor:
    tokenizer, model = AutoTokenizer.from_pretrained(BASE_MODEL), AutoModel.from_pretrained(BASE_MODEL)
    rows = []
    for terms in chunked(norms, 256):
        batch = tokenizer(terms, padding=True, return_tensors="pt")
        rows.append((model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1))
    vectors = functional.normalize(torch.cat(rows))
    vectors -= vectors.mean(0)
    axes = torch.linalg.svd(vectors, full_matrices=False).Vh[: PHRASE_DIMENSIONS - SEMANTIC_DIMENSIONS]
    return functional.normalize(vectors @ axes.T) * torch.tensor(list(norms.values()))[:, None]


def train_vectors(vectors: torch.Tensor, terms: Sequence[str], samplers: Sequence[Sampler]) -> torch.Tensor:
    rows = {term: row for row, term in enumerate(terms)}
    vectors.requires_grad_()

    @cache
    def look_up_terms(phrase: str) -> tuple[list[int], float]:
        words = tokenize_phrase(phrase)
        return [rows[term] for term in (*words, *build_bigrams(words)) if term in rows], len(words) ** -0.5

    def pool_bags(bags: Sequence[Bag]) -> torch.Tensor:
        indices, weights, offsets = [], [], []
        for bag in bags:
            offsets.append(len(indices))
            for known, weight in map(look_up_terms, bag):
                indices += known
                weights += [weight] * len(known)
        sums = functional.embedding_bag(
            torch.tensor(indices),
            vectors,
            torch.tensor(offsets),
            mode="sum",
            per_sample_weights=torch.tensor(weights),
        )
        return functional.normalize(sums, eps=1e-3)

    # A large epsilon keeps rare words near where they began, as their few examples warrant.
    optimizer = torch.optim.Adam([vectors], lr=LEARNING_RATE, eps=1e-4, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, STEPS)
    targets = torch.arange(BATCH_SIZE).expand(len(samplers), BATCH_SIZE)
    for step in range(STEPS):
        bags = [bag for sample in samplers for _ in range(BATCH_SIZE) for bag in sample()]
        left, right = pool_bags(bags).view(len(samplers), BATCH_SIZE, 2, -1).unbind(2)
        logits = left @ right.mT / TEMPERATURE
        loss = functional.cross_entropy(logits, targets) + functional.cross_entropy(logits.mT, targets)
        loss.backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 250 == 0:
            print(f"step {step}: loss {loss.item():.2f}", flush=True)
    return vectors.detach()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extracted", type=Path, nargs="+", help="output of `talentgraph extract --json`")
    parser.add_argument("--data", type=Path, required=True, help="holds taxonomy/ and matching/graded-pools/")
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    documents = read_documents(options.extracted, options.data / "matching" / "graded-pools")
    samplers, bags = build_samplers(documents, options.data / "taxonomy")
    norms = build_vocabulary(bags)
    print(f"{len(documents)} documents, {len(norms)} terms")
    semantic_vectors = initialize_vectors(norms)
    topic_vectors = train_vectors(semantic_vectors.clone(), list(norms), samplers)
    semantic_vectors = functional.normalize(semantic_vectors[:, :SEMANTIC_DIMENSIONS]) * topic_vectors.norm(
        dim=1, keepdim=True
    )
    PhraseEncoder(
        list(norms), torch.cat([SEMANTIC_WEIGHT * semantic_vectors, topic_vectors], dim=1).numpy()
    ).save(options.out)


if __name__ == "__main__":
    main()
