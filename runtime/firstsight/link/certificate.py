"""The companion's certificate, and the certificates that wearables pin."""

import datetime
import hashlib
import ipaddress
from pathlib import Path

from filelock import FileLock

from firstsight.config import home
from firstsight.errors import FirstsightError
from firstsight.system.files import write_atomically

# cryptography is imported where it is used: the broker's process needs only the paths, and must stay small.

SERVER_NAME = "firstsight"
IGNORE_DATES = 0x200000  # OpenSSL's X509_V_FLAG_NO_CHECK_TIME, for which `ssl` has no name


def key_file() -> Path:
    return home().absolute() / "key.pem"


def certificate_file() -> Path:
    """Made on first use."""
    path = home().absolute() / "certificate.pem"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                key, certificate = _generate()
                write_atomically(key_file(), key)
                write_atomically(path, certificate)  # last, so that it never exists without its key
    return path


def companion_name() -> str:
    """A host name that tells this companion from others on the network."""
    return f"{SERVER_NAME}-{hashlib.sha256(certificate_file().read_bytes()).hexdigest()[:8]}"


def pin(ca_file: Path) -> Path:
    """Keep a copy of an external broker's certificates, without any key that shares their file."""
    from cryptography.hazmat.primitives.serialization import Encoding

    pem = b"".join(certificate.public_bytes(Encoding.PEM) for certificate in _read(ca_file))
    path = home().absolute() / "brokers" / f"{hashlib.sha256(pem).hexdigest()[:16]}.pem"
    write_atomically(path, pem)
    return path


def server_name(ca_file: Path) -> str | None:
    """The name to check when `ca_file` is pinned: ours at any address, or None for the broker's host name."""
    from cryptography import x509

    for extension in _read(ca_file)[0].extensions:
        if isinstance(extension.value, x509.SubjectAlternativeName) and x509.DNSName(SERVER_NAME) in extension.value:
            return SERVER_NAME
    return None


def _read(ca_file: Path) -> list:
    from cryptography import x509

    try:
        return x509.load_pem_x509_certificates(ca_file.read_bytes())
    except ValueError as error:
        raise FirstsightError(f"{ca_file} holds no certificate in PEM form.") from error


def _generate() -> tuple[bytes, bytes]:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, SERVER_NAME)])
    hosts = [x509.DNSName(SERVER_NAME), x509.DNSName("localhost"), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        # The board's clock starts in 2000, and TLS checks dates.
        .not_valid_before(datetime.datetime(1999, 1, 1, tzinfo=datetime.timezone.utc))
        .not_valid_after(datetime.datetime(2099, 12, 31, tzinfo=datetime.timezone.utc))
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()), certificate.public_bytes(Encoding.PEM)
