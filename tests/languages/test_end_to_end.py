"""Real models and a real broker, in two languages."""

import threading

from firstsight import config, languages
from firstsight.config import Settings
from firstsight.hearing import sound
from firstsight.hearing.ears import Ears
from firstsight.link import pairings
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.events import Request, Utterance
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Amount, Naming, Place
from firstsight.meaning.wishes import Recording
from firstsight.samples import PHOTOS
from firstsight.speech import phrasebook
from tests.hub.rig import Rig
from tests.languages.test_wording import sighted, spoken

COFFEE, CAT = (path.read_bytes() for path in PHOTOS)


def test_two_wearers_are_served_at_once_each_in_their_own_language(pipeline):
    config.change_setting("detail", False)
    config.change_setting("rate_wpm", 400)
    ana = pairings.pair("ana")
    pairings.set_language("ana", "es")
    with Rig(pipeline) as rig:
        english, spanish = rig.wearable(), rig.wearable(ana)
        answers = [each.wait() for each in (english.send(CAT), spanish.send(CAT))]
        assert [each.sentences for each in answers] == [["Cat ahead."], ["Gato delante."]]
        assert all(len(each.pcm) > 10000 for each in answers)
        assert spanish.repeat().wait().sentences == ["Antes.", "Gato delante."]
        assert spanish.send(CAT, "ask", "más despacio").wait().sentences[0].startswith("Velocidad")
        assert "Describir" in spanish.wait_for_companion().menu and "Describe" in english.wait_for_companion().menu


def test_spanish_speech_is_heard_as_spanish(pipeline, data):
    with Ears(pipeline) as ears:
        heard = ears.hear(
            Recording(sound.read(data / "foreign-speech" / "common_voice_es_18395098.flac"), language="es")
        )
    assert heard.wish.what == "ask" and languages.of_print().language_of(heard.words) != "en"


def test_a_script_that_cannot_be_read_is_named(pipeline, data):
    def said(name):
        events = pipeline.answer(
            Request(data / "foreign-print/images" / name, "read", "", Settings()), threading.Event()
        )
        return " ".join(each.sentence.text for each in events if isinstance(each, Utterance))

    assert "Devanagari" in said("hi_02.jpg") and "script" not in said("fr_08.jpg")


def test_the_recorded_phrases_cover_the_headlines(tmp_path):
    import numpy as np

    keys = []
    for role, words, _ in languages.load("es").recorded(list(built_in().labels)):
        keys.append(phrasebook.lead_key(words) if role == "lead" else phrasebook.key(words))
    phrasebook.save(tmp_path, dict.fromkeys(keys, phrasebook.Recording(np.ones(1))), phrasebook.Pace(150, 150))
    book = phrasebook.Phrasebook(*(tmp_path / each for each in phrasebook.FILES))
    for naming in (
        Naming(
            (sighted("cup"), sighted("chair", 3, Amount.EXACTLY), sighted("dog", 5, Amount.SEVERAL)), Place(("left",))
        ),
        Naming((sighted("cup"), sighted("printer")), Place(("ahead", "right"))),
        Naming((sighted("jam_jar"),), Place(hours=(-1, 0)), support=Support.POSSIBLE),
        Naming((sighted("scissors"),), Place(held=True)),
    ):
        sentence = spoken(naming)
        assert book.get(sentence.spoken, sentence.phrases) is not None, sentence
