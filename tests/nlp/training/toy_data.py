import json
import random
from dataclasses import replace

from talentgraph.nlp.training.config import Recipe
from talentgraph.nlp.training.train import train_tagger

PHRASES = {"red wine": "drink", "tea": "drink", "rye bread": "food", "soup": "food"}
FILLER_WORDS = ["we", "like", "and", "some", "with", "today"]


def write_toy_corpus(path, example_count, seed):
    rng = random.Random(seed)
    with path.open("w") as file:
        for index in range(example_count):
            text, spans = "", []
            for phrase in rng.choices([*PHRASES, *FILLER_WORDS], k=rng.randint(3, 9)):
                wording = phrase + rng.choice(["", "s"])
                if phrase in PHRASES:
                    spans.append({"start": len(text), "end": len(text + wording), "label": PHRASES[phrase]})
                text += wording + rng.choice([" ", " ", ", "])
            print(json.dumps({"id": index, "text": text, "spans": spans}), file=file)
    return path


def make_recipe(data_directory, **changes):
    encoder_path = str(data_directory / "encoder")
    return replace(Recipe(encoder_path, learning_rate=5e-3, language_model=encoder_path), **changes)


def train_toy_model(data_directory, output_directory, **options):
    return train_tagger(
        [data_directory / "train.jsonl"],
        data_directory / output_directory,
        make_recipe(data_directory, em=True),
        [data_directory / "dev.jsonl"],
        data_directory / "rough.jsonl",
        device="cpu",
        **options,
    )
