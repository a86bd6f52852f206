"""The page's certificate. The one that wearables pin lacks what Apple asks of a web server's."""

import datetime
import ipaddress
import ssl
import time
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from filelock import FileLock

from firstsight.config import home
from firstsight.errors import FirstsightError
from firstsight.link import mdns
from firstsight.link.certificate import companion_name
from firstsight.system import computer
from firstsight.system.files import write_atomically

VALID = datetime.timedelta(days=820)  # Apple allows 825
RENEWED_WITHIN = datetime.timedelta(days=30)  # and no sooner, since every browser warns of a new one


def path() -> Path:
    """Of the key and the certificate, in one file so that they change together."""
    return home().absolute() / "phone.pem"


def context() -> ssl.SSLContext:
    _current()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(path())
    except ssl.SSLError as error:
        raise _damaged() from error
    return context


def fingerprint() -> str:
    """As browsers show it. It renews nothing, since a `serve` that is running keeps the certificate that it has."""
    return _current(renew=False).fingerprint(hashes.SHA256()).hex(" ").upper()


def _current(renew: bool = True) -> x509.Certificate:
    now = datetime.datetime.fromtimestamp(max(time.time(), computer.EARLIEST_TIME_S), datetime.timezone.utc)
    home().mkdir(parents=True, exist_ok=True)
    with FileLock(path().with_suffix(".lock")):
        if not path().exists() or (renew and _read().not_valid_after_utc - now < RENEWED_WITHIN):
            write_atomically(path(), _generate(now - datetime.timedelta(days=1)))  # a phone's clock may be behind
        return _read()


def _read() -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(path().read_bytes())
    except ValueError as error:
        raise _damaged() from error


def _damaged() -> FirstsightError:
    return FirstsightError(f"{path()} is damaged. Delete it. Phones stay paired, but will warn of the new one.")


def _generate(start: datetime.datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, companion_name())])
    hosts: list[x509.GeneralName] = [x509.DNSName("localhost"), x509.DNSName(f"{companion_name()}.local")]
    hosts += [x509.IPAddress(ipaddress.ip_address(each)) for each in ("127.0.0.1", *mdns.addresses("0.0.0.0"))]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + VALID)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(Encoding.PEM) + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
