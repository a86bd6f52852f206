"""Spanish requests, under the policy of English ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstsight import languages
from firstsight.bundle.thresholds import ModelTrust
from firstsight.config import Settings
from firstsight.languages.translated.examples import examples_in
from firstsight.languages.translated.folder import SHIPPED, Folder
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.queries import Subject
from firstsight.meaning.wishes import Wish
from firstsight.model import Completion
from firstsight.model.asking import Asking
from firstsight.pipeline import Pipeline
from firstsight.policy import Policy
from firstsight.samples import PHOTOS
from firstsight_bench.questions.routing import outcome, treatment
from tests.core.test_parts import StandIn, spoken

PIECES = "¿ ? , . que esta el de es taza roja hay no o y se 1,5 {x} 出 \ufdd0"
SPANISH, POLICY = languages.load("es"), Policy(built_in())


@pytest.fixture(scope="module")
def understanding(pipeline):
    return pipeline.tools.listener("es").understanding


@pytest.mark.parametrize(
    ("words", "wish"),
    [
        ("¡Para, para!", Wish("stop")),
        ("Más despacio, por favor.", Wish("slower")),
        ("mas alto", Wish("louder")),
        ("Sí.", Wish("yes")),
        ("Guíame hasta la puerta.", Wish("guide", "la puerta")),
        ("Recuerda esto como mis llaves, quiero decir mi cartera.", Wish("remember", "mi cartera")),
        ("¿Para quién es?", None),
        ("Gracias.", None),
    ],
)
def test_commands(words, wish):
    assert SPANISH.command(words) == wish


@pytest.mark.parametrize(
    ("words", "english"),
    [
        ("¿Está limpia la camisa?", "is the shirt clean"),
        ("esta limpia esta camisa", "is this shirt clean"),
        ("Hola, ¿me puedes decir, por favor, qué dice la etiqueta?", "what does the label say"),
        ("¿DE QUÉ COLOR ES LA TAZA?", "what color is the cup"),
        ("¿Qué marca el termómetro?", "what does the thermometer show"),
        ("¿Es un plátano?", "is this a banana"),
        ("Busca mi taza roja", "find my red cup"),
    ],
)
def test_the_model_is_asked_in_english(understanding, words, english):
    assert understanding.question(words).question == english


def test_none_of_its_own_dangerous_questions_gets_a_guess(understanding):
    dangerous = [words for words, label in examples_in(Folder(SHIPPED / "es")) if isinstance(label, Subject)]
    assert len(dangerous) > 400
    assert [each for each in dangerous if treatment(each, understanding, POLICY) == "guessed"] == []


def test_a_word_that_is_not_known_is_not_put_to_the_model(understanding):
    assert outcome("¿Está limpia la camisa?", understanding, POLICY) == "verify"
    assert treatment("¿Está chamuscada la camisa?", understanding, POLICY) != "guessed"


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=9))
def test_any_words_are_understood_or_not_and_never_fail(understanding, words):
    query = understanding.question(" ".join(words))
    assert query is None or query.rendering is not None


def test_what_is_said_back_is_in_the_asker_s_words(pipeline):
    said = spoken(pipeline, PHOTOS[0], "ask", "Busca la taza con leche de cabra", Settings(language="es"))
    assert said == ["Taza delante.", "No he comprobado con leche de cabra."]


class Bilingual(StandIn):
    def complete(self, asked, cancel):
        return [
            Completion(" Dormido." if "in Spanish" in each.request else " Asleep.", True, ((0, 1.0),))
            for _, each in asked
        ]

    def score(self, asked, texts, cancel):
        return [[-50.0 if text == " Asleep" else 0.0 for text in texts] for _ in asked]


def test_only_a_model_that_was_calibrated_in_spanish_is_heard_in_its_own_words(bundle):
    asked = PHOTOS[1], "ask", "¿Qué está haciendo el gato?", Settings(language="es")
    with Pipeline(bundle, model=(model := Bilingual())) as pipeline:
        [declined] = spoken(pipeline, *asked)
        model.trust = ModelTrust(tongue="es")
        assert spoken(pipeline, *asked) == ["Posiblemente dormido."]
    assert declined.startswith("Aún no sé responder a eso en español.")


def test_a_spanish_reply_is_held_to_the_same_limits():
    def reply(text):
        return Asking(built_in()).reply(Completion(text, True, ((0, 1.0),)), "es")

    assert reply("Es seguro cruzar.").claim.topics
    assert reply("Chamuscado.") is None
