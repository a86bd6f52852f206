"""Fits the network of english/understanding/heads.py."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from firstsight.languages.english.understanding.heads import WITNESS, Embed, Features, Head, features, terms_of
from firstsight.languages.english.understanding.tidy import sentences
from firstsight.meaning.queries import Subject

_LEAST_USES = 4  # of a word or a pair, for it to get weights
_HIDDEN, _DROPOUT = 256, 0.3
_EPOCHS, _BATCH, _TOP_RATE, _DECAY = 12, 96, 6e-3, 0.1


class _Batch(NamedTuple):
    sentences: torch.Tensor
    words: torch.Tensor
    terms: torch.Tensor  # of all its texts, end to end
    starts: torch.Tensor  # of each text's terms
    shares: torch.Tensor  # by which each term counts


class _Network(nn.Module):
    def __init__(self, sample: Features, terms: int, classes: int) -> None:
        super().__init__()
        self.of_sentence = nn.Linear(len(sample.sentence), _HIDDEN)
        self.of_words = nn.Linear(sample.words.shape[1], _HIDDEN, bias=False)
        self.of_hidden = nn.Linear(_HIDDEN, classes)
        self.of_terms = nn.EmbeddingBag.from_pretrained(torch.zeros(terms, classes), freeze=False, mode="sum")
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, batch: _Batch) -> torch.Tensor:
        hidden = self.of_sentence(self.dropout(batch.sentences)) + self.of_words(batch.words).amax(dim=1)
        return self.of_hidden(self.dropout(hidden.relu())) + self.of_terms(batch.terms, batch.starts, batch.shares)


def fit_head(examples: Sequence[tuple[str, str, float]], embed: Embed, epochs: int = _EPOCHS) -> Head:
    """An example is a text, its class and its weight. Of two with the same words, the first counts."""
    by_text = {text: each for words, *each in reversed(examples) if (text := " ".join(sentences(words)))}
    given, weights = zip(*by_text.values(), strict=True)
    english = (text for text, label in zip(by_text, given, strict=True) if label != Subject.UNKNOWN.value)
    uses = Counter(term for text in english for term in terms_of(text))
    terms = np.array(sorted(term for term, count in uses.items() if count >= _LEAST_USES))
    classes, labels = np.unique(given, return_inverse=True)
    texts = [features([text], embed, terms)[0] for text in by_text]  # singly: int8 scales depend on the batch
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = _Network(texts[0], len(terms), len(classes))
        _train(network, texts, torch.tensor(labels), torch.tensor(weights), epochs)
    fitted = {name: each.numpy() for name, each in network.state_dict().items()}
    return Head(
        classes,
        terms,
        embed([WITNESS])[0],
        of_sentence=fitted["of_sentence.weight"].T,
        of_words=fitted["of_words.weight"].T,
        hidden_bias=fitted["of_sentence.bias"],
        of_hidden=fitted["of_hidden.weight"].T,
        of_terms=fitted["of_terms.weight"],
        bias=fitted["of_hidden.bias"],
    )


def _train(network: _Network, texts: list[Features], labels: torch.Tensor, weights: torch.Tensor, epochs: int) -> None:
    # Texts of about one length share a batch, so that little is padded.
    lengths = torch.tensor([len(each.words) for each in texts])
    groups = (lengths + 4 * torch.rand(len(texts))).argsort().split(_BATCH)
    batches = [_batch([texts[index] for index in group]) for group in groups]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _TOP_RATE, total_steps=epochs * len(batches))
    for _ in range(epochs):
        for index in torch.randperm(len(batches)).tolist():
            losses = nn.functional.cross_entropy(network(batches[index]), labels[groups[index]], reduction="none")
            optimiser.zero_grad()
            (losses * weights[groups[index]]).mean().backward()
            optimiser.step()
            schedule.step()


def _batch(texts: list[Features]) -> _Batch:
    longest, counts = max(len(each.words) for each in texts), np.array([len(each.terms) for each in texts])
    arrays = (
        np.stack([each.sentence for each in texts]),
        np.stack([np.resize(each.words, (longest, each.words.shape[1])) for each in texts]),  # the same maximum
        np.concatenate([each.terms for each in texts]),
        counts.cumsum() - counts,
        np.repeat(np.maximum(counts, 1) ** -0.5, counts).astype(np.float32),
    )
    return _Batch(*map(torch.from_numpy, arrays))
