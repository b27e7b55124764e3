"""The thesis's baseline encoder: a bidirectional LSTM over pretrained sub-word vectors."""

import torch
from torch import nn
from transformers.modeling_outputs import TokenClassifierOutput

HIDDEN_SIZE = 256
DROPOUT = 0.4


class BiLstm(nn.Module):
    """Has the call signature of a `transformers` token classifier."""

    def __init__(self, vectors: torch.Tensor, tag_count: int) -> None:
        super().__init__()
        self.vectors = nn.Embedding.from_pretrained(vectors.detach() / vectors.detach().std(), freeze=False)
        self.forwards = nn.LSTM(vectors.shape[1], HIDDEN_SIZE, batch_first=True)
        self.backwards = nn.LSTM(vectors.shape[1], HIDDEN_SIZE, batch_first=True)
        self.dropout = nn.Dropout(DROPOUT)
        self.classifier = nn.Linear(2 * HIDDEN_SIZE, tag_count)

    def forward(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor | None = None
    ) -> TokenClassifierOutput:
        mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask.long()
        # Each row is reversed within its own length, so that neither direction reads padding first.
        reversed_indexes = (mask.sum(1, keepdim=True) - mask.cumsum(1))[..., None]
        # cuDNN would drop to float16, whose gradients vanish without scaling.
        with torch.autocast(input_ids.device.type, enabled=False):
            vectors = self.dropout(self.vectors(input_ids))
            forward_states, _ = self.forwards(vectors)
            backward_states, _ = self.backwards(vectors.gather(1, reversed_indexes.expand_as(vectors)))
        states = torch.cat(
            [forward_states, backward_states.gather(1, reversed_indexes.expand_as(backward_states))], -1
        )
        return TokenClassifierOutput(logits=self.classifier(self.dropout(states)))
