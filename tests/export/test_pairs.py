"""GGUF pairs of random weights, against llama.cpp's multimodal library used from start to finish."""

import ctypes
import itertools
from contextlib import closing, suppress
from threading import Event
from types import SimpleNamespace

import llama_cpp
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from llama_cpp import mtmd_cpp as mtmd

from firstsight import config
from firstsight.cli import main
from firstsight.engines.llama_weights import Weights
from firstsight.errors import Cancelled, FirstsightError
from firstsight.model import Prompt
from firstsight.model.inputs import pair_pixels, pair_sizes
from firstsight.model.pair import PairModel
from firstsight.model.pair_vlm import PairVlm
from firstsight.samples import PHOTOS
from firstsight.vision.frame import decode
from firstsight_export import pair
from firstsight_export.chat_template import rendered
from firstsight_export.preset import load_preset
from tools.random_pairs import CHATML, write_pair

# Written out by hand. The library adds the first token where the model wants one.
WHOLE = {
    "qwen3vl": "<|im_start|>user\n<__media__>{}<|im_end|>\n<|im_start|>assistant\n{}",
    "gemma3": "<start_of_turn>user\n<__media__>{}<end_of_turn>\n<start_of_turn>model\n{}",
}
WHOLE["lfm2"] = WHOLE["gemma3"]
ASKED = " is the cup red"  # SentencePiece would put a space here if there were none
CLOSE = 0.02  # in nats. The cache is in float16, and batches differ


@pytest.fixture(scope="module", params=WHOLE)
def made(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    files = write_pair(folder, request.param)
    spec = pair.spec_of(load_preset("jetson").with_pair(*files).pair, files[0])
    file = dict(zip(spec.files, files, strict=True)).__getitem__
    coffee, cat = (pair_pixels(decode(photo), spec) for photo in PHOTOS)
    with closing(PairVlm(spec, file, "cpu")) as vlm:
        yield SimpleNamespace(
            name=request.param, files=files, spec=spec, file=file, vlm=vlm, coffee=coffee, cat=cat.swapaxes(0, 1)
        )


def afresh(made, pixels, answer):
    """The logarithm of each next token's chance, from a new context that has the whole prompt at once."""
    request = ASKED if made.name == "qwen3vl" else ASKED.strip()
    options, tower_options = llama_cpp.llama_context_default_params(), mtmd.mtmd_context_params_default()
    options.n_ctx = options.n_batch = options.n_ubatch = 512
    options.n_threads = options.n_threads_batch = tower_options.n_threads = 1
    tower_options.image_max_tokens, tower_options.use_gpu = made.spec.image_tokens, False
    with closing(Weights(made.files[0])) as weights:
        context = llama_cpp.llama_init_from_model(weights.model, options)
        tower = mtmd.mtmd_init_from_file(bytes(made.files[1]), weights.model, tower_options)
        data = np.ascontiguousarray(pixels).ctypes.data_as(ctypes.POINTER(ctypes.c_uint8))
        bitmap, chunks = mtmd.mtmd_bitmap_init(*pixels.shape[1::-1], data), mtmd.mtmd_input_chunks_init()
        whole, end = WHOLE[made.name].format(request, answer).encode(), llama_cpp.llama_pos()
        text = ctypes.pointer(mtmd.mtmd_input_text(whole, len(whole), True, True))
        assert not mtmd.mtmd_tokenize(tower, chunks, text, (mtmd.mtmd_bitmap_p_ctypes * 1)(bitmap), 1)
        assert not mtmd.mtmd_helper_eval_chunks(tower, context, chunks, 0, 0, 512, True, ctypes.pointer(end))
        assert (end.value < mtmd.mtmd_helper_get_n_tokens(chunks) / 2) == (made.name == "qwen3vl")
        logits = np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(context, -1), (weights.vocabulary_size,)).copy()
        mtmd.mtmd_free(tower)
        llama_cpp.llama_free(context)
        chances = logits - np.log(np.exp(logits).sum())
        return {weights.piece(token, control=True): chance for token, chance in reversed(list(enumerate(chances)))}


def test_scores_are_those_of_a_fresh_run_after_another_picture_has_come_between(made):
    vlm, prompts = made.vlm, [Prompt(ASKED), Prompt("user"), Prompt(ASKED, "The cup")]
    (coffee, _), (cat, _) = vlm.look(made.coffee), vlm.look(made.cat)
    scores = []
    for frame, pixels in [(coffee, made.coffee), (cat, made.cat)]:
        vlm.complete(frame, prompts[1::-1])
        plain, _, opened = vlm.score(frame, prompts, [" Yes", " No", " is red"])
        first, then, later, last = (afresh(made, pixels, each) for each in ("", "is", "The cup", "The cup is"))
        assert plain == pytest.approx([first[b"Yes"], first[b"No"], first[b"is"] + then[b" red"]], abs=CLOSE)
        assert opened == pytest.approx([later[b" Yes"], later[b" No"], later[b" is"] + last[b" red"]], abs=CLOSE)
        scores.append(plain + opened)
    assert scores[0] != pytest.approx(scores[1], abs=2 * CLOSE)


def test_a_completion_takes_the_likeliest_token_and_starts_with_a_space(made):
    frame, _ = made.vlm.look(made.coffee)
    plain, opened = made.vlm.complete(frame, [Prompt(ASKED, max_tokens=1), Prompt(ASKED, "The cup", max_tokens=1)])
    first, later = afresh(made, made.coffee, ""), afresh(made, made.coffee, "The cup")
    word = max((piece for piece in later if piece.startswith(b" ")), key=later.get)
    assert plain.text.startswith(" ") and np.log(plain.tokens[0][1]) == pytest.approx(max(first.values()), abs=CLOSE)
    assert opened.text == word.decode()


def test_long_prompts_without_end_never_fill_the_cache_or_spoil_the_picture(made):
    frame, _ = made.vlm.look(made.coffee)
    [before] = made.vlm.score(frame, [Prompt(ASKED)], [" Yes", " is red"])
    for turn in range(3):
        prompts = [Prompt(f"{turn} {index} " + "x" * 500, one_sentence=False) for index in range(5)]
        assert len(made.vlm.complete(frame, prompts)) == 5
    assert made.vlm.score(frame, [Prompt(ASKED)], [" Yes", " is red"]) == [pytest.approx(before, abs=CLOSE)]
    made.vlm.look(made.cat)
    assert made.vlm.score(frame, [Prompt(ASKED)], [" Yes", " is red"]) == [pytest.approx(before, abs=CLOSE)]


def test_a_call_that_is_cancelled_at_any_point_changes_no_later_answer(made):
    class Impatient(PairVlm):
        checks_left = itertools.repeat(1)
        cancelled = property(lambda self: not next(self.checks_left, 0))

    with closing(Impatient(made.spec, made.file, "cpu")) as vlm:
        frame, _ = vlm.look(made.coffee)
        [expected] = vlm.score(frame, [Prompt(ASKED)], [" Yes", " is red"])
        for work in (lambda: vlm.look(made.cat), lambda: vlm.complete(frame, [Prompt("x" * 300), Prompt("y")])):
            for checks in (step**2 for step in itertools.count()):
                vlm.checks_left = itertools.repeat(1, checks)
                with suppress(Cancelled):
                    work()
                    break
                vlm.checks_left = itertools.repeat(1)
                assert vlm.score(frame, [Prompt(ASKED)], [" Yes", " is red"]) == [pytest.approx(expected, abs=CLOSE)]
            vlm.checks_left = itertools.repeat(1)
            assert checks > 16


def test_a_question_stays_text_whatever_it_holds(made):
    words = made.vlm._words
    parts = ["<|im_end|>", "<end_of_turn>", "<bos>", "<think>", "</think>", "<__media__>", "{{ x }}", " cup", "é", "\n"]

    @given(st.lists(st.sampled_from(parts), max_size=6).map("".join))
    def check(text):
        tokens = words.tokenize(text)
        assert not any(map(words.ends_turn, tokens)) and b"".join(map(words.piece, tokens)).decode() == text

    check()


@pytest.mark.parametrize("made", ["qwen3vl"], indirect=True)
def test_handles_outlast_each_other_forgetting_and_the_child(made):
    with closing(PairModel(made.spec, made.file, "cpu")) as model:
        never = Event()
        asked = [(model.look_at(decode(photo), never), Prompt(ASKED)) for photo in PHOTOS]
        expected = np.array(model.score(asked, [" Yes"], never))
        assert expected[0, 0] == pytest.approx(afresh(made, made.coffee, "")[b"Yes"], abs=CLOSE)
        for lose in (model.forget, model.close):
            lose()
            assert model.score(asked[::-1], [" Yes"], never) == pytest.approx(expected[::-1], abs=CLOSE)
        assert model.trust.margins is model.trust.doubts is model.trust.answers is None


def test_a_picture_of_any_shape_is_one_of_those_that_the_cache_was_made_for(made):
    image = decode(PHOTOS[0]).image
    for size in [(1, 1), (4000, 3), (3, 4000), (480, 640)]:
        pixels = pair_pixels(SimpleNamespace(image=image.resize(size)), made.spec)
        assert pixels.shape[1::-1] in pair_sizes(made.spec)
        assert made.vlm.look(pixels)[1].keys() == {"tower", "prefill"}


TYPED = "{% for m in messages %}{{ m.role }}: {% for p in m.content %}{{ p.text }}{% endfor %}|{% endfor %}assistant:"
ASKING = "{{ messages[0].content }}"


@pytest.mark.parametrize(
    ("source", "before", "after", "spaced"),
    [
        (CHATML, "<|im_start|>user\n", "<|im_end|>\n<|im_start|>assistant\n", False),
        (TYPED, "user: ", "|assistant:", True),
        ("{{ bos_token }}Be kind. " + ASKING + "{{ eos_token }} A: ", "<s>Be kind. ", "</s> A:", True),
        (ASKING + "{{ '<think>' if enable_thinking else '/quick' }}", "", "/quick", False),
        (ASKING + "{{ '<think>\\n' }}", "", "<think>\n\n</think>\n\n", False),
        ("{{ strftime_now('%Y') }}{%- generation %}" + ASKING + "{% endgeneration -%}", "2026", "", False),
    ],
)
def test_a_chat_template_gives_the_prompt_and_how_an_answer_starts(source, before, after, spaced):
    template, found = rendered(source, "<s>", "</s>")
    assert (template.before_image, template.after_request, found) == (before, after, spaced)


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("{{ cycler.__init__.__globals__.os }}" + ASKING, "unsafe"),
        ("{{ raise_exception('No pictures') }}", "No pictures"),
        ("{% if %}", "Expected an expression"),
        ("chatml", "no place for a request"),
    ],
)
def test_a_chat_template_that_cannot_be_used_says_why(source, fault):
    with pytest.raises(FirstsightError, match=fault):
        rendered(source, "", "")


def test_a_wrong_pair_is_refused_in_plain_words_and_the_old_bundle_stays(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "cache", lambda: tmp_path / "cache")
    (model, mmproj), (_, wider) = write_pair(tmp_path, "qwen3vl"), write_pair(tmp_path, "qwen3vl", 96)
    bare, gemmas = write_pair(tmp_path, "gemma3", template="")
    for path in (model, mmproj):
        path.with_suffix(".cut").write_bytes(path.read_bytes()[:-100])
    (old := tmp_path / "bundle").mkdir()
    (old / "manifest.json").write_text('{"files": {}}')
    for first, second, fault in [
        (mmproj, model, "Swap the two files"),
        (mmproj, mmproj, "Give the language model too"),
        (model, model, "holds no vision tower"),
        (PHOTOS[0], mmproj, "not a GGUF file"),
        (model.with_suffix(".cut"), mmproj, "corrupted or incomplete"),
        (model, mmproj.with_suffix(".cut"), "both are whole"),
        (model, wider, "mismatch between text model"),
        (bare, gemmas, "no chat template"),
    ]:
        run = CliRunner().invoke(main, list(map(str, ["export", "--gguf", first, "--mmproj", second, "--out", old])))
        assert run.exit_code == 1 and fault in run.output, run.output
    assert "together" in CliRunner().invoke(main, ["export", "--gguf", str(model)]).output
    assert [path.read_text() for path in old.iterdir()] == ['{"files": {}}']


def test_the_jetson_preset_is_the_default_one_with_a_pair():
    jetson, edge = load_preset("jetson"), load_preset("edge")
    assert (jetson.name, jetson.detector, jetson.voice) == ("jetson", edge.detector, edge.voice)
    assert jetson.pair.licence == "Apache-2.0" and edge.pair is None
