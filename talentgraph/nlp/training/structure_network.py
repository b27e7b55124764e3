"""The structure network, which maps the output of `pad_tokens` to the logits of all heads."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from talentgraph.nlp.structure.features import CHUNK_LENGTH, FEATURE_COUNT

_UNKNOWN_ID = 100
_WINDOW_LENGTH, _WINDOW_CONTEXT = 128, 16


class FeatureEmbedding(nn.Module):
    """The sum of a token's feature embeddings, as a product, whose gradient is faster than a lookup's."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.1 * torch.randn(FEATURE_COUNT, width))

    def forward(self, tokens: Tensor) -> Tensor:
        indexes = tokens[..., 2:]
        indicators = self.weight.new_zeros(tokens.shape[0], tokens.shape[1], FEATURE_COUNT)
        return indicators.scatter(2, indexes, torch.ones_like(indexes, dtype=indicators.dtype)) @ self.weight


class Float32BiLstm(nn.Module):
    """A BiLSTM that runs in float32 under autocast too."""

    def __init__(self, input_size: int, output_size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_size, output_size // 2, batch_first=True, bidirectional=True)

    def forward(self, states: Tensor) -> Tensor:
        with torch.autocast(states.device.type, enabled=False):
            return self.lstm(states.float())[0]  # type: ignore[no-any-return]


class LineContext(nn.Module):
    """Adds to each token the state of its line in a BiLSTM over all lines of the document."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.norm, self.dropout = nn.LayerNorm(width), nn.Dropout(dropout)
        self.input = nn.Linear(2 * width, 256)
        self.lstm = Float32BiLstm(256, 320)
        self.output = nn.Linear(320, width)

    def forward(self, states: Tensor, line_indexes: Tensor, line_starts: Tensor) -> Tensor:
        normalized = self.norm(states)
        indexes = line_indexes[..., None].expand_as(states)
        first_states = normalized.gather(1, line_starts[..., None].expand(-1, -1, states.shape[2]))
        sums = torch.zeros_like(first_states).scatter_add(1, indexes, normalized)
        means = functional.layer_norm(sums, self.norm.normalized_shape)
        # The last line holds the padding, whose length depends on the batch.
        means = functional.pad(means[:, :-1], (0, 0, 0, 1))
        lines = self.lstm(self.dropout(self.input(torch.cat([first_states, means], 2)).relu()))
        return states + self.output(self.dropout(lines)).float().gather(1, indexes)  # type: ignore[no-any-return]


class Convolution(nn.Module):
    """A residual block with a kernel of 3, written as a product so that it quantises to int8."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.norm, self.dropout = nn.LayerNorm(width), nn.Dropout(dropout)
        self.input, self.output = nn.Linear(3 * width, width), nn.Linear(width, width)

    def forward(self, states: Tensor) -> Tensor:
        centre = self.norm(states)
        padded = functional.pad(centre, (0, 0, 1, 1))
        hidden = self.input(torch.cat([padded[:, :-2], centre, padded[:, 2:]], 2)).relu()
        return states + self.dropout(self.output(hidden))  # type: ignore[no-any-return]


class ChunkedLstm(nn.Module):
    """A residual BiLSTM over chunks, which run as one batch. `is_shifted` moves the chunk boundaries."""

    def __init__(self, width: int, is_shifted: bool, dropout: float) -> None:
        super().__init__()
        self.norm, self.dropout, self.is_shifted = nn.LayerNorm(width), nn.Dropout(dropout), is_shifted
        self.lstm = Float32BiLstm(width, width)
        self.output = nn.Linear(width, width)

    def forward(self, states: Tensor) -> Tensor:
        shift, width = CHUNK_LENGTH // 2 * self.is_shifted, states.shape[2]
        padded = functional.pad(self.dropout(self.norm(states)), (0, 0, shift, shift))
        hidden = self.lstm(padded.reshape(-1, CHUNK_LENGTH, width))
        hidden = hidden.reshape(states.shape[0], -1, width)[:, shift : -shift or None]
        return states + self.dropout(self.output(hidden))  # type: ignore[no-any-return]


class WordEmbedding(nn.Module):
    """A trained table, plus a projection of pretrained embeddings that generalises to unseen words."""

    pretrained: Tensor

    def __init__(self, pretrained: Tensor, size: int) -> None:
        super().__init__()
        self.size = size
        self.register_buffer("pretrained", functional.layer_norm(pretrained, pretrained.shape[1:]), False)
        self.projection: nn.Linear | None = nn.Linear(pretrained.shape[1], size, bias=False)
        self.table = nn.Embedding.from_pretrained(torch.zeros(len(pretrained), size), freeze=False)

    def forward(self, ids: Tensor, tokens: Tensor) -> Tensor:
        words: Tensor = self.table(ids)
        return words + self.projection(self.pretrained[ids]) if self.projection else words

    @torch.no_grad()
    def fold_projection(self) -> None:
        """Merge the projected pretrained embeddings into the table, for export."""
        if self.projection:
            self.table.weight += self.projection(self.pretrained)
            self.projection = None


class TransformerEmbedding(nn.Module):
    """A teacher's input layer: a pretrained encoder over overlapping windows. It is too slow to ship."""

    encoder_ids: Tensor

    def __init__(self, encoder: PreTrainedModel, encoder_ids: Sequence[int]) -> None:
        """`encoder_ids` has the encoder's id for each sub-word of the structure model's tokenizer."""
        super().__init__()
        self.encoder, self.size = encoder, encoder.config.hidden_size
        self.register_buffer("encoder_ids", torch.tensor(encoder_ids))
        self.features = FeatureEmbedding(self.size)

    def forward(self, ids: Tensor, tokens: Tensor) -> Tensor:
        batch_size, length = ids.shape
        padding = (_WINDOW_CONTEXT, _WINDOW_CONTEXT + -length % _WINDOW_LENGTH)

        def split_windows(tensor: Tensor) -> Tensor:
            padded = functional.pad(tensor, (0, 0, *padding))
            return padded.unfold(1, _WINDOW_LENGTH + 2 * _WINDOW_CONTEXT, _WINDOW_LENGTH).flatten(0, 1).mT

        window_ids = split_windows(ids[..., None])[..., 0]
        inputs = self.encoder.get_input_embeddings()(self.encoder_ids[window_ids])
        # The features are scaled down, so that they do not disturb the pretrained weights at first.
        inputs = inputs + 0.03 * self.features(split_windows(tokens))
        states: Tensor = self.encoder(inputs_embeds=inputs, attention_mask=window_ids != 0).last_hidden_state
        return states[:, _WINDOW_CONTEXT:-_WINDOW_CONTEXT].reshape(batch_size, -1, self.size)[:, :length]


class StructureNetwork(nn.Module):
    """Convolutions and chunked BiLSTMs over the sub-words, around a BiLSTM over the lines."""

    def __init__(
        self,
        embedding: WordEmbedding | TransformerEmbedding,
        width: int,
        output_size: int,
        dropout: float = 0.1,
    ) -> None:
        super().__init__()
        self.embedding, self.features = embedding, FeatureEmbedding(width)
        self.input, self.dropout = nn.Linear(embedding.size, width), nn.Dropout(dropout)
        self.lower_blocks = nn.Sequential(Convolution(width, dropout), ChunkedLstm(width, False, dropout))
        self.context = LineContext(width, dropout)
        self.upper_blocks = nn.Sequential(ChunkedLstm(width, True, dropout), Convolution(width, dropout))
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, output_size))

    def forward(self, tokens: Tensor, line_starts: Tensor) -> Tensor:
        ids = tokens[..., 0]
        if self.training:
            # Word dropout, so that the network also learns to label a word by its context.
            ids = ids.masked_fill((torch.rand_like(ids, dtype=torch.float) < 0.04) & (ids != 0), _UNKNOWN_ID)
        states = self.features(tokens).float() + self.input(self.dropout(self.embedding(ids, tokens)))
        states = self.upper_blocks(self.context(self.lower_blocks(states), tokens[..., 1], line_starts))
        return self.head(states)  # type: ignore[no-any-return]
