"""A linear head on the sentence encoder, for what a row of a label is there for."""

from pathlib import Path

import numpy as np
import tomlkit
from sklearn.linear_model import LogisticRegression

from firstsight.engines.encoder import Encoder
from firstsight.languages.english.roles import VERSION
from firstsight.meaning.catalogue import Trait, built_in, listed
from firstsight_export import english

_GOODS = ("drink", "toiletries", "cleaning_product")


def fit(encoder: Encoder, out: Path) -> None:
    stored = tomlkit.parse(Path(__file__).with_name("roles.toml").read_text(encoding="utf-8")).unwrap()
    phrases = {phrase: role for role, text in stored.items() for phrase in listed(text)}
    catalogue = built_in()
    # Fruit is as often a flavour.
    goods = (each.id for each in catalogue if catalogue.has(each.id, Trait.FOOD) or catalogue.is_a(each.id, *_GOODS))
    phrases = {english.names().name(each): "kind" for each in goods if not catalogue.is_a(each, "fruit")} | phrases
    head = LogisticRegression(C=20, class_weight="balanced", max_iter=1000)
    head.fit(encoder.embed(list(phrases)), list(phrases.values()))
    with out.open("wb") as file:
        weights, bias = head.coef_.astype(np.float32), head.intercept_.astype(np.float32)
        np.savez(file, version=VERSION, roles=head.classes_, weights=weights, bias=bias)
