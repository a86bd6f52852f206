"""`pair --phone`, and the certificate."""

import datetime
import json
import socket
import time
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
import zxingcpp
from click.testing import CliRunner
from cryptography import x509

from firstsight.cli import main
from firstsight.errors import FirstsightError
from firstsight.link import mdns, pairings
from firstsight.phone import certificate
from firstsight.phone.address import Address
from tests.phone.user import firstsight

CARD = "A4-C3-F0-12-34-56"


def refused(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code
    return result.output


def plug_in(monkeypatch, adapters):
    """Each adapter's address and hardware address, as psutil gives them."""
    families = (socket.AF_INET, psutil.AF_LINK)
    held = {
        name: [SimpleNamespace(family=family, address=each) for family, each in zip(families, both, strict=False)]
        for name, both in adapters.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: held)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(adapters, SimpleNamespace(isup=True)))


@pytest.mark.parametrize("real", ["Wi-Fi", "vEthernet (External)", "en0", "wlp2s0"])
def test_the_code_has_an_address_that_a_phone_can_reach_and_the_others_are_listed(monkeypatch, real):
    others = {
        "vEthernet (WSL (Hyper-V firewall))": ("172.22.48.1", "00-15-5D-0A-1B-2C"),
        "vEthernet (Lab)": ("172.30.0.1", "00-15-5D-0A-1B-2D"),
        "Ethernet 2": ("192.168.56.1", "0A-00-27-00-00-0F"),
        "Ethernet 3": ("169.254.12.7", CARD),
        "Office VPN": ("10.5.0.2",),
        "bridge100": ("192.168.64.1", CARD),
        "docker0": ("172.17.0.1", "02:42:0a:1b:2c:3d"),
    }
    plug_in(monkeypatch, others | {"lo": ("127.0.0.1",), real: ("192.168.86.20", CARD)})
    result = CliRunner().invoke(main, ["pair", "mine", "--phone", "--json"])
    made = json.loads(result.stdout)
    first, *rest = (urlsplit(link).hostname for link in (made["link"], *made["other_links"]))
    assert (first, set(rest)) == ("192.168.86.20", {"localhost", *(held[0] for held in others.values())})
    assert mdns.addresses("0.0.0.0") == [first] and "may not reach" not in result.stderr


def test_with_only_a_virtual_network_pairing_says_what_to_do(monkeypatch):
    plug_in(monkeypatch, {"eth0": ("172.22.50.9", "00:15:5d:0a:1b:2c")})
    result = CliRunner().invoke(main, ["pair", "mine", "--phone"])
    assert result.stdout.startswith("https://172.22.50.9:") and "give --host" in result.stderr
    assert "may not reach" not in CliRunner().invoke(main, ["pair", "mine", "--phone", "--host", "192.0.2.7"]).stderr


def test_the_qr_code_holds_the_link():
    Address(host="127.0.0.1", port=9443).note()
    link, *rows = firstsight("pair", "mine", "--phone").splitlines()
    assert link.startswith("https://127.0.0.1:9443/#mine.")
    light = np.array([[each in half for each in row] for row in rows for half in ("▀█", "▄█")], np.uint8)
    assert zxingcpp.read_barcode(np.kron(light * 255, np.ones((4, 4), np.uint8)), try_invert=False).text == link
    assert pairings.redeem("mine", link.rpartition(".")[2])


def test_there_is_a_link_for_each_network_and_one_for_this_computer(monkeypatch):
    plug_in(monkeypatch, {"eth0": ("192.0.2.7", CARD)})
    result = CliRunner().invoke(main, ["pair", "mine", "--phone", "--json"])
    assert "firstsight serve --phone 8443" in result.stderr
    made = json.loads(result.stdout)
    urls = [link.partition("#")[0] for link in (made["link"], *made["other_links"])]
    assert urls == ["https://192.0.2.7:8443/", "https://localhost:8443/"]
    assert firstsight("pair", "mine", "--phone", "--host", "laptop.local").startswith("https://laptop.local:8443/#")
    before = pairings.load()
    for host in ("https://laptop", "192.0.2.7:8443"):
        assert "Leave out" in refused("pair", "mine", "--phone", "--host", host)
    assert pairings.load() == before


def test_a_phone_does_not_take_a_wearables_name_by_accident():
    password = pairings.pair("glasses").password
    assert "--new-password" in refused("pair", "glasses", "--phone")
    assert "--new-password" in refused("pair", "glasses", "--phone", "--field-of-view", "70")
    assert pairings.load()["glasses"].accepts(password)
    firstsight("pair", "glasses", "--phone", "--new-password", "--field-of-view", "70")
    assert not pairings.load()["glasses"].mosquitto_hash
    assert firstsight("pair") == "glasses: a phone, field of view 70 degrees\n"
    assert "not for a phone" in refused("pair", "glasses", "--mirrored")


def test_the_file_is_version_1_unless_it_holds_a_phone():
    pairings.pair("glasses")
    pairings.set_offsets("glasses", -15, 30)
    assert pairings.load()["glasses"].rate_offset_wpm == 30
    before = pairings.pairings_path().read_text()
    released = {"password_sha256", "mosquitto_hash", "camera", "volume_offset", "pinned"}
    assert json.loads(before)["version"] == 1 and set(json.loads(before)["devices"]["glasses"]) == released
    pairings.invite("mine")
    assert json.loads(pairings.pairings_path().read_text())["version"] == 2
    pairings.unpair("mine")
    assert pairings.pairings_path().read_text() == before


def test_the_certificate_is_as_apple_asks_and_is_kept_until_it_is_old(monkeypatch):
    first = certificate.fingerprint()
    made = x509.load_pem_x509_certificate(certificate.path().read_bytes())
    assert made.not_valid_after_utc - made.not_valid_before_utc <= datetime.timedelta(days=825)
    assert x509.ExtendedKeyUsageOID.SERVER_AUTH in made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert x509.DNSName("localhost") in made.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert made.signature_hash_algorithm.name == "sha256" and certificate.path().stat().st_mode & 0o077 == 0
    now_s = time.time()
    for clock_s, kept in [(0, True), (now_s + 700 * 86400, True), (now_s + 800 * 86400, False)]:
        monkeypatch.setattr(time, "time", lambda clock_s=clock_s: clock_s)
        certificate.context()
        assert (certificate.fingerprint() == first) == kept
    certificate.path().write_text("damaged")
    with pytest.raises(FirstsightError, match="Delete it"):
        certificate.context()
