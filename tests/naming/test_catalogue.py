"""The catalogue's data hangs together, and a user can add to it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight.errors import FirstsightError
from firstsight.meaning.catalogue import Trait, built_in
from firstsight.vision.naming.lexicon import Cue
from firstsight.vision.naming.user_names import MOST_NAMES, names_path, user_entries
from firstsight_export.naming import looks

CATALOGUE = built_in()


def added(content):
    names_path().parent.mkdir(parents=True, exist_ok=True)
    names_path().write_bytes(content if isinstance(content, bytes) else content.encode())
    return CATALOGUE.extended(user_entries(CATALOGUE))


def test_it_has_1500_things_each_with_a_broader_kind_that_is_in_it():
    assert sum(entry.kind is not None for entry in CATALOGUE) >= 1500
    assert [each for entry in CATALOGUE for each in CATALOGUE.implied(entry.id) if each not in CATALOGUE] == []
    assert [label for label in built_in().labels if CATALOGUE.id_of(label) not in CATALOGUE] == []


def test_the_recogniser_is_shown_only_names_that_are_in_it_and_each_in_its_own_words():
    prompts = looks.prompts(CATALOGUE)
    named = {each for look, _ in prompts for each in (look.id, look.package) if each and each not in CATALOGUE}
    assert named == {cue.value for cue in Cue}
    assert len({text for _, text in prompts}) == len(prompts)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line", ["durian, fruit", "  Durian ;Fruit  # spiky", '"durian","fruit"', "durian\tfruit"])
def test_a_users_name_is_the_same_however_the_file_was_saved(line, encoding):
    assert added(f"version 1\r\n\r\n{line}\r\n".encode(encoding)).lineage("durian") == ["durian", "fruit", "food"]


def test_a_name_with_no_kind_could_be_anything_and_no_name_loses_its_traits():
    catalogue = added("hoverboard\ntraffic light, toy")
    assert catalogue.traits("hoverboard") == {Trait.UNKNOWN} and catalogue.has("traffic_light", Trait.SIGNAL)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("fine\ndurian, frut", "line 2: frut is no kind"),
        ("[[phonemes]]", "line 1: write one name"),
        ("version 2", "version 2"),
        ("crème".encode("latin-1"), "not in UTF-8"),
        ("\n".join(f"thing {number}" for number in range(MOST_NAMES + 1)), "limit of 500"),
    ],
    ids=range(5),
)
def test_a_bad_file_of_names_says_what_is_wrong(content, message):
    with pytest.raises(FirstsightError, match=message):
        added(content)


@given(st.text(st.sampled_from('ab ,;#"\t\n\r=é1[]'), max_size=30))
def test_any_text_gives_plain_names_or_a_message(text):
    try:
        names = [entry.id for entry in added(text)][len(CATALOGUE) :]
    except FirstsightError as error:
        assert "line" in str(error)
    else:
        assert all(name == name.strip() and name[0].isalnum() and not set(name) & set(',;#"[]') for name in names)
