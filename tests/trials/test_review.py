import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from subprocess import PIPE, Popen

import pytest

from firstsight.trials.review import HEADERS, make_site
from firstsight.trials.review.researcher import PAGE_SCENES
from firstsight.trials.review.server import serving
from tests.trials.conftest import PROGRAM, Client
from tests.trials.scenes import add_scene


def seat(client, session_id=1):
    """The start of a participant's addresses."""
    return client.get(f"/token/sessions/{session_id}/next-scene").location


def test_a_participants_address_opens_nothing_of_anyone_else(client, store, session):
    add_scene(store, store.start("pilot", "P02", "other", frames=True), rated=["cat"])
    own = seat(client)
    for path in ("scenes/1", "scenes/1/rate", "scenes/1/frame.jpg", "scenes/1/speech.wav", "sessions/2/scenes"):
        assert client.get(own + path).status == 404
    assert client.get(own.replace("/1~", "/2~")).status == 403


def test_a_form_of_an_earlier_session_saves_nothing(client, store, session):
    add_scene(store, session)
    stale = seat(client)
    store.stop(session.id)
    store.start("pilot", "P04", "glasses")
    assert client.post(f"{stale}scenes/1/rate", data={"first": "dog"}).status == 410
    assert not store.rankings.has(1)
    afresh = seat(client)
    assert client.post(f"{afresh}scenes/1/rate", data={"first": "dog"}).status == 303
    store.start("pilot", "P05", "other")
    assert client.get(afresh).status == 410


def test_nothing_is_served_without_the_token(client, store, session):
    add_scene(store, session)
    for path in ("/", "/scenes/1", "/wrong/scenes/1/frame.jpg", "/tokens/", "/%C3%A9/", "/static/review.css"):
        assert client.get(path).status == 403
    assert client.post("/scenes/1/rate", data={"first": "dog"}).status == 403
    frame = client.get("/token/scenes/1/frame.jpg")
    assert (frame.headers["Content-Type"], frame.headers["Cache-Control"]) == ("image/jpeg", "no-store")


def test_what_does_not_exist_is_a_404(client, store, session):
    add_scene(store, session, mode="read", frame=None, sentences=[])
    paths = ("scenes/2", "scenes/" + "9" * 30, "sessions/2/live", "sessions/1/scenes?show=x")
    for path in (*paths, "scenes/1/rate", "scenes/1/frame.jpg", "scenes/1/speech.wav"):
        assert client.get(f"/token/{path}", follow_redirects=True).status == 404


def test_no_page_shows_a_held_answer(client, store, session):
    add_scene(store, session, ("zebra",), held=True, holding=True, outcome=None)
    paths = ("scenes/1", "scenes/1/speech.wav", "sessions/1/live", "sessions/1/scenes")
    assert not any(
        "zebra" in client.get(f"/token/{path}", follow_redirects=True).text.lower()
        for path in (*paths, "scenes/1/rate")
    )
    client.post(f"{seat(client)}scenes/1/rate", data={"first": "horse"})
    assert all("zebra" in client.get(f"/token/{path}").text.lower() for path in paths)
    assert store.entry(1).rating.before_speech
    client.post(f"{seat(client)}scenes/1/rate", data={"first": "zebra", "was.first": "horse"})
    assert not store.entry(1).rating.before_speech


def test_a_rating_is_checked_and_changed_only_by_one_who_has_seen_it(client, store, session):
    add_scene(store, session)
    refused = client.post(f"{seat(client)}scenes/1/rate", data={"first": "dog", "third": "cup", "note": "typed"})
    assert refused.status == 422
    assert all(part in refused.text for part in ("second object is empty", 'value="cup"', ">typed<"))
    assert client.post(f"{seat(client)}scenes/1/rate", data={"first": " "}).status == 422
    codes = [client.post(f"{seat(client)}scenes/1/rate", data={"first": word}).status for word in ("cat", "cat", "dog")]
    assert codes == [303, 303, 422]
    assert (store.entry(1).rating.labels, store.entry(1).rating.before_speech) == (["cat"], False)
    client.post(f"{seat(client)}scenes/1/rate", data={"first": "dog", "was.first": "cat"})
    assert [each.after["labels"] for each in store.rankings.history(1)] == [["cat"], ["dog"]]


def test_the_held_scene_is_rated_first_and_then_the_oldest(client, store, session):
    for holding in (False, False, True):
        add_scene(store, session, holding=holding)
    order = []
    while location := client.get(seat(client)).location:
        order.append(location)
        client.post(location, data={"skip": ""})
    assert order == [f"{seat(client)}scenes/{number}/rate" for number in (3, 1, 2)]


def test_10000_scenes_come_a_page_at_a_time(client, store):
    session = store.start("pilot", "P01", "glasses")
    store._db.execute("PRAGMA synchronous = OFF")
    add_scene(store, session, flagged=True)
    for _ in range(9999):
        add_scene(store, session)
    last = client.get("/token/sessions/1/scenes?page=9999").text
    assert "page 400 of 400" in last and ">Scene 1<" in last
    assert last.count('scope="row"') == PAGE_SCENES
    assert client.get("/token/sessions/1/scenes?show=flagged").text.count('scope="row"') == 1


def test_every_kind_of_reply_has_the_security_headers(client, session):
    paths = {"/": 403, "/token": 200, "/token/static/review.js": 200, "/token/static/../visit.py": 404}
    for path, status in (paths | {"/token/sessions/1/next-scene": 303, "/token/sessions/1/tasks/1/x": 404}).items():
        reply = client.get(path)
        assert (reply.status, {name: reply.headers[name] for name in HEADERS}) == (status, HEADERS)


@pytest.mark.parametrize(
    ("body", "status"), [(b"first=dog&note=" + b"x" * 100_000, 413), (b"first=dog\xff", 400)], ids=["large", "garbled"]
)
def test_a_form_that_cannot_be_read_saves_nothing(client, store, session, body, status):
    add_scene(store, session)
    reply = client.post(f"{seat(client)}scenes/1/rate", body)
    assert reply.status == status and "nothing was saved" in reply.text
    assert not store.rankings.has(1)


def test_speech_comes_in_ranges(client, store, session):
    add_scene(store, session, ("dog",))
    path = "/token/scenes/1/speech.wav"
    for wanted, text, span in (("0-2", "Dog", "0-2"), ("4-99", "ahead.", "4-9"), ("-2", "d.", "8-9")):
        reply = client.get(path, Range=f"bytes={wanted}")
        assert (reply.status, reply.text, reply.headers["Content-Range"]) == (206, text, f"bytes {span}/10")
    assert {client.get(path, Range=f"bytes={wanted}").status for wanted in ("10-", "5-2", "x")} == {416}


def test_slow_speech_holds_up_no_other_page(store, session):
    add_scene(store, session)
    both = threading.Barrier(2, timeout=60)

    def speak(_):
        both.wait()
        both.wait()
        return b""

    with serving(make_site("token", speak)) as origin, ThreadPoolExecutor(1) as player:
        speech = player.submit(Client(origin).get, "/token/scenes/1/speech.wav")
        both.wait()
        assert Client(origin).get("/token/scenes/1").status == 200
        both.wait()
        assert speech.result().status == 200


def test_the_command_logs_no_key_and_ends_quietly_on_control_c():
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job would inherit ignoring it
    with Popen([PROGRAM, "trial", "review"], stdout=PIPE, stderr=PIPE, text=True, preexec_fn=heed) as review:
        try:
            _, _, address, key, _ = review.stdout.readline().split("/")
            host, port = address.split(":")
            for rest, status in ((b"/", b"200"), (b"/ malformed", b"400")):
                with socket.create_connection((host, int(port)), timeout=60) as connection:
                    connection.sendall(b"GET /%s%s HTTP/1.1\r\nHost: a\r\n\r\n" % (key.encode(), rest))
                    assert connection.recv(64).split()[1] == status
            review.send_signal(signal.SIGINT)
            _, said = review.communicate(timeout=60)
        finally:
            review.kill()
    assert (host, review.returncode, len(said.splitlines())) == ("127.0.0.1", 0, 1)
