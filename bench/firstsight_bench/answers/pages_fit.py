"""Fits the scorer of a page's lines to the train questions: python -m firstsight_bench.answers.pages_fit DATA."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize

from firstsight.bundle import Bundle, default_folder
from firstsight.engines.encoder import Encoder
from firstsight.languages.english.pages import scorer, sums
from firstsight.languages.english.pages.asked import Task, asked_in
from firstsight.languages.english.pages.entries import Entry, Form
from firstsight.languages.english.pages.index import Embed, Index
from firstsight.languages.english.understanding.tidy import sentences
from firstsight.meaning.page import Page
from firstsight.reading.reader import Reader
from firstsight_bench.answers.pages import Question, listing, pages

_SHRINKAGE, _UNRELATED = 0.05, 1


@dataclass(frozen=True)
class Example:
    page: int
    question: str
    features: dict[str, np.ndarray]
    answers: np.ndarray  # for each candidate, and last for none


def examples(read: Sequence[tuple[Page, list[Question]]], embed: Embed) -> Iterator[Example]:
    unrelated, chance = listing("train").unrelated.split("?")[:-1], random.Random(0)
    for number, (page, questions) in enumerate(read):
        index = Index(page, embed)
        for question in (*questions, *(Question(each, ()) for each in chance.sample(unrelated, _UNRELATED))):
            asked = asked_in(" ".join(sentences(question.words)))
            answers = [_answers(index, entry, question) for entry in scorer.candidates(index)]
            # A sum is in no line, and nor is what OCR misread.
            if asked.task is Task.PICK and not sums.reckoned(index, asked) and (any(answers) or not question.parts):
                yield Example(
                    number, asked.question, scorer.features(index, asked), np.array([*answers, not any(answers)])
                )


def fit(found: Iterable[Example]) -> dict[str, float]:
    """By the likelihood that some right entry is chosen."""
    found = list(found)
    names = list(found[0].features)
    tables = [np.vstack([np.column_stack(list(each.features.values())), np.zeros(len(names))]) for each in found]
    table, answers = np.vstack(tables), np.concatenate([each.answers for each in found])
    owner = np.repeat(np.arange(len(found)), list(map(len, tables)))  # the example that each row is of

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(table @ weights)
        every, right = np.bincount(owner, odds), np.bincount(owner, odds * answers)
        slope = (odds * (1 / every[owner] - answers / right[owner])) @ table
        return _SHRINKAGE * weights @ weights - np.log(right / every).sum(), 2 * _SHRINKAGE * weights + slope

    bounds = [(None, 0) if name in scorer.AGAINST else (0, None) for name in names]
    fitted = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))


def save(weights: dict[str, float]) -> None:
    scorer.STORED.write_text(json.dumps({"version": scorer.VERSION, "weights": weights}, indent=1) + "\n", "utf-8")


def _answers(index: Index, entry: Entry, question: Question) -> bool:
    """An answer in several parts is its section, if it has one."""

    def held(each: Entry) -> list[bool]:
        text = " ".join(part.text for part in (each, *(index.under(each) if each is not index.title else ())))
        return [place is not None and not question.misled_by(text) for place in question.places(text)]

    if len(question.parts) > 1 and any(all(held(each)) for each in index.entries):
        return all(held(entry))
    return any(held(entry)) and (entry.form is not Form.HEADING or len(index.under(entry)) < 3)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    reader, encoder = Reader(), Encoder(Bundle.open(default_folder()))
    read = [(next(reader.whole_pages(image)), questions) for _, image, questions in pages(data, "train")]
    save(fit(examples(read, encoder.embed)))


if __name__ == "__main__":
    main()
