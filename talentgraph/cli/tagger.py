"""`tagger train`, `augment`, `evaluate` and `label`."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from talentgraph.cli.options import DeviceOption, JsonOption, ModelOption
from talentgraph.cli.output import print_ingest_result, print_rows, print_to_stderr, show_progress
from talentgraph.errors import InputError
from talentgraph.nlp.training.config import Method, Pooling, Recipe
from talentgraph.records import Document, DocumentKind
from talentgraph.system.optional_dependencies import require_extra

if TYPE_CHECKING:
    from talentgraph.nlp.training.examples import Example

app = typer.Typer()
commands = typer.Typer(help="Train and score taggers.", no_args_is_help=True)
app.add_typer(commands, name="tagger")

_DEFAULTS = Recipe()
_FORMATS_HELP = "CoNLL, SkillSpan JSON, or JSON Lines of text and spans, such as Prodigy's."
_SENTENCE_SAMPLE_RATE = 0.25

CorpusArgument = Annotated[Path, typer.Argument(help=_FORMATS_HELP)]
SeedOption = Annotated[int, typer.Option(min=0)]
VariantsOption = Annotated[
    int, typer.Option("--variants", "-n", min=1, max=5, help="New examples to make of each.")
]
LanguageModelOption = Annotated[str, typer.Option(help="The masked language model that augments.")]


@commands.command("train")
def train_model(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help=_FORMATS_HELP)],
    out: Annotated[Path, typer.Option(help="The output directory. An unfinished run in it is resumed.")],
    dev: Annotated[list[Path] | None, typer.Option(help="Held-out examples to score the result on.")] = None,
    encoder: Annotated[str, typer.Option(help="A Hugging Face name or directory.")] = _DEFAULTS.encoder,
    start_from: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Continue from a trained tagger, or from `shipped`.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1)] = _DEFAULTS.epochs,
    learning_rate: Annotated[
        float | None, typer.Option(min=0, help="By default, one that suits the encoder's size.")
    ] = None,
    batch_size: Annotated[int, typer.Option(min=1)] = _DEFAULTS.batch_size,
    weight_decay: Annotated[float, typer.Option(min=0)] = _DEFAULTS.weight_decay,
    patience: Annotated[
        int | None, typer.Option(min=1, help="Stop after this many epochs with no gain on --dev.")
    ] = None,
    seed: SeedOption = _DEFAULTS.seed,
    augment: Annotated[
        Method | None, typer.Option(case_sensitive=False, help="Also learn variants of the examples.")
    ] = None,
    variants: VariantsOption = _DEFAULTS.variants,
    language_model: LanguageModelOption = _DEFAULTS.language_model,
    em: Annotated[bool, typer.Option("--em", help="Use embedding manipulation.")] = False,
    crf: Annotated[bool, typer.Option("--crf", help="Put a CRF on each head.")] = False,
    bilstm: Annotated[
        bool, typer.Option("--bilstm", help="Use a BiLSTM over the encoder's word vectors in its place.")
    ] = False,
    pooling: Annotated[
        Pooling, typer.Option(case_sensitive=False, help="How a word's sub-words become one.")
    ] = _DEFAULTS.pooling,
    teacher: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A larger tagger to learn from, on --unlabelled.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(help="Ads and CVs, as files or directories.")
    ] = None,
    warm_up: Annotated[Path | None, typer.Option(help="Many rougher examples to learn first.")] = None,
    warm_up_epochs: Annotated[
        int, typer.Option(min=1, help="Passes over --unlabelled and --warm-up.")
    ] = _DEFAULTS.warm_up_epochs,
    device: DeviceOption = "auto",
    as_json: JsonOption = False,
) -> None:
    """Fine-tune an encoder on labelled spans, and export it as int8 ONNX."""
    if bool(teacher) != bool(unlabelled):
        raise InputError(
            "incomplete_distillation_options", "--teacher and --unlabelled go together; give both."
        )
    if start_from and encoder != _DEFAULTS.encoder:
        raise InputError(
            "conflicting_encoder_options", "--start-from brings its own encoder; leave out --encoder."
        )
    with require_extra("train"):
        from talentgraph.nlp.training.train import Distillation, train_tagger
    from talentgraph.nlp.training.distillation import sample_sentences

    def read_distillation_texts(held_out: Sequence["Example"]) -> list[str]:
        passages = _read_distillation_passages(unlabelled or [], held_out)
        return [*passages, *sample_sentences(passages, _SENTENCE_SAMPLE_RATE, random.Random(seed))]

    recipe = Recipe(
        encoder=encoder,
        start_from=start_from,
        epochs=epochs,
        learning_rate=learning_rate,
        batch_size=batch_size,
        weight_decay=weight_decay,
        patience=patience,
        seed=seed,
        warm_up_epochs=warm_up_epochs,
        augment=augment,
        variants=variants,
        language_model=language_model,
        em=em,
        crf=crf,
        bilstm=bilstm,
        pooling=pooling,
    )
    distillation = (
        Distillation(teacher, unlabelled, read_distillation_texts) if teacher and unlabelled else None
    )
    scores = train_tagger(files, out, recipe, dev or (), warm_up, distillation, device, show_progress)
    print_rows(scores, as_json, empty="No --dev file was given, so the model is not scored.")
    print_to_stderr(f"Use it with --model {out}.")


@commands.command("augment")
def augment_file(
    file: CorpusArgument,
    out: Annotated[Path, typer.Option(help="The file to write: the examples, then their variants.")],
    method: Annotated[Method, typer.Option(case_sensitive=False)] = Method.CONTEXT,
    variants: VariantsOption = _DEFAULTS.variants,
    language_model: LanguageModelOption = _DEFAULTS.language_model,
    seed: SeedOption = _DEFAULTS.seed,
    device: DeviceOption = "auto",
    as_json: JsonOption = False,
) -> None:
    """Add variants to a file of training examples, with their labels kept aligned."""
    from talentgraph.nlp.devices import resolve_device
    from talentgraph.nlp.training.corpus_reader import read_corpus
    from talentgraph.nlp.training.corpus_writer import check_output_path, write_examples

    corpus = read_corpus(file)
    check_output_path(out, file)
    with require_extra("train"):
        from talentgraph.nlp.tagging.cuda import get_torch_device
        from talentgraph.nlp.training import augmentation
    recipe = Recipe(augment=method, variants=variants, language_model=language_model, seed=seed)
    new_examples = augmentation.augment_corpus(
        corpus, recipe, get_torch_device(resolve_device(device)), show_progress
    )
    write_examples(out, corpus, [*corpus.examples, *new_examples])
    print_rows([{"file": str(out), "examples": len(corpus.examples), "variants": len(new_examples)}], as_json)


@commands.command("evaluate")
def evaluate_model(
    file: CorpusArgument,
    predictions: Annotated[
        Path | None, typer.Option(help="Write FILE again here, with predicted tags.")
    ] = None,
    model: ModelOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonOption = False,
) -> None:
    """Print exact-span precision, recall and F1, and three looser scores, by label and over all."""
    from talentgraph.nlp.tagging.tagger import Tagger
    from talentgraph.nlp.training.evaluation import evaluate_file
    from talentgraph.settings import Settings

    tagger = Tagger(Settings.from_environment(model=model).model, device)
    print_rows(evaluate_file(tagger, file, predictions, show_progress), as_json)


@commands.command("label")
def label_documents(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Unlabelled ads and CVs.")],
    out: Annotated[Path, typer.Option(help="The file to write, for `train --warm-up`.")],
    model: ModelOption = None,
    hold_out: Annotated[Path | None, typer.Option(help="Examples whose text must stay out.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The maximum number of passages.")] = 30_000,
    device: DeviceOption = "cpu",
) -> None:
    """Write passages with a model's spans, to read, correct or learn from."""
    from talentgraph.nlp.tagging.tagger import Tagger
    from talentgraph.nlp.training.corpus_reader import read_corpus
    from talentgraph.nlp.training.distillation import label_passages
    from talentgraph.settings import Settings

    teacher = Tagger(Settings.from_environment(model=model).model, device)
    texts = _read_distillation_passages(paths, read_corpus(hold_out).examples if hold_out else [])
    labelled_count = label_passages(teacher, texts, out, limit, show_progress)
    print_to_stderr(f"Labelled {labelled_count:,} of {len(texts):,} passages.")


def _read_distillation_passages(paths: Sequence[Path], held_out: Sequence["Example"]) -> list[str]:
    from talentgraph.ingest.files import read_files
    from talentgraph.nlp.training.distillation import extract_passages

    def read_documents() -> Iterator[Document]:
        for item in read_files(paths, DocumentKind.AD):
            if isinstance(item, Document):
                yield item
            else:
                print_ingest_result(item)

    return list(extract_passages(read_documents(), held_out))
