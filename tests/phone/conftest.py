from contextlib import ExitStack

import pytest
from PIL import Image

from firstsight.meaning.events import Done, Handover, Tick
from firstsight.meaning.wishes import Heard, Recording, Wish
from firstsight.phone.link import PhoneLink
from firstsight.samples import PHOTO
from firstsight_bench.browser import fake_phone, find_chromium
from tests.hub.rig import Rig, Scripted, printed, utterance
from tests.phone.user import User
from tests.trials.conftest import axe_source, violations  # noqa: F401

MARKUP = "<img src=x onerror=alert(1)><b>Sale</b> &amp; more."
PAGE = tuple(
    f"This is the {each} sentence of a letter that fills more than the box."
    for each in ("first", "second", "third", "fourth", "fifth", "last")
)


def script(request, cancel):
    if request.stream:
        yield Tick()
    elif request.words == "page":
        yield from (printed(each, 0.6) for each in PAGE)
    elif request.mode == "read":
        yield from (printed(MARKUP), Handover(to_model=False), printed("Second line."))
    else:
        yield utterance(f"{request.words or 'Cup'} ahead.", seconds=60 if request.words == "long" else 0.3)
    yield Done("ok")


class Ears:
    """Takes any recording for one question."""

    def __init__(self):
        self.recordings, self.wish = [], Wish("ask", "Keys")

    def run(self, errand, cancel):
        if isinstance(errand, Recording):
            self.recordings.append(errand)
            yield Heard(self.wish is not None, "My keys?", self.wish if errand.whole else None)


class Companion(Rig):
    """A hub that serves phones only."""

    def __init__(self, port=0, **more):
        self.ears = Ears()
        self.link = PhoneLink("127.0.0.1", port, Scripted().say)
        super().__init__(Scripted(script), self.link, self.link.address.port, ears=self.ears, **more)
        self.requests = self.pipeline.requests


@pytest.fixture
def companion():
    with Companion() as companion:
        yield companion
    assert companion.failure is None


@pytest.fixture(scope="module")
def phone(tmp_path_factory):
    if not find_chromium():
        pytest.skip("needs chromium")
    with fake_phone(tmp_path_factory.mktemp("phone")) as phone:
        phone.point_at(Image.open(PHOTO).resize((1600, 1200)))
        yield phone


@pytest.fixture
def new_user(phone):
    """Each has a profile of its own. The test fails if a page asks another host for anything, or its script breaks."""
    users = []
    with ExitStack() as stack:

        def make(context=None, **options):
            users.append(User(context or stack.enter_context(phone.profile(**options))))
            return users[-1]

        yield make
    assert not [fault for user in users for fault in user.faults]


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def page(user):
    return user.page
