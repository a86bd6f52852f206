import re
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import pytest

from firstsight import config
from firstsight.phone.address import Address
from firstsight.trials.recorder import Recorder
from firstsight.trials.review import make_site
from firstsight.trials.review.server import serving
from firstsight.trials.store import open_store
from tests.trials.scenes import silence

AXE = "axe-core@4.10.3"
PROGRAM = str(Path(sys.executable).with_name("firstsight"))


@pytest.fixture
def store():
    with open_store() as store:
        yield store


@pytest.fixture
def session(store):
    return store.start("pilot", "P01", "glasses", frames=True)


@pytest.fixture
def recorder():
    with Recorder("edge-0123") as recorder:
        yield recorder


@pytest.fixture(scope="session")
def axe_source():
    folder = config.cache() / "test-tools" / AXE
    script = folder / "node_modules/axe-core/axe.min.js"
    if not script.exists():
        npm = shutil.which("npm") or pytest.skip("needs npm, to fetch axe-core")
        subprocess.run([npm, "install", "--ignore-scripts", "--no-audit", "--prefix", folder, AXE], check=True)
    return script.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """Fails the test if the page asks for anything that is not on this computer, or a script breaks."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    page, faults = context.new_page(), []
    context.route(
        re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: (faults.append(route.request.url), route.abort())
    )
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def violations(page, axe_source):
    """What axe-core finds on the open page, of any impact."""

    def check():
        page.evaluate(axe_source + "; null")
        found = page.evaluate("axe.run({preload: false})")
        assert len(found["passes"]) > 5
        return [(fault["id"], fault["impact"], fault["nodes"][0]["html"]) for fault in found["violations"]]

    return check


@pytest.fixture
def site():
    """The researcher's address, served from this process, which is quicker to start than the command."""
    with serving(make_site("token", silence, Address(host="127.0.0.1", port=8444)), port=0) as origin:
        yield f"{origin}/token/"


class Client:
    """Sends a path just as it is written, and follows redirects only if asked to."""

    def __init__(self, origin):
        self.address = origin.removeprefix("http://")

    def get(self, path, follow_redirects=False, **headers):
        reply = self._send("GET", path, None, headers)
        return self.get(reply.location, True) if follow_redirects and reply.location else reply

    def post(self, path, data):
        body = data if isinstance(data, bytes) else urlencode(data)
        return self._send("POST", path, body, {"Content-Type": "application/x-www-form-urlencoded"})

    def _send(self, *request):
        with closing(HTTPConnection(self.address, timeout=60)) as connection:
            connection.request(*request)
            reply = connection.getresponse()
            reply.text, reply.location = reply.read().decode(errors="replace"), reply.headers["Location"]
        return reply


@pytest.fixture
def client():
    """Of a site whose speech is its words."""
    with serving(make_site("token", lambda entry: entry.record.speech.encode()), port=0) as origin:
        yield Client(origin)


@contextmanager
def review():
    with subprocess.Popen([PROGRAM, "trial", "review"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@pytest.fixture
def review_url():
    with review() as address:
        yield address
