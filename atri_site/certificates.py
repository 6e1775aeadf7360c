"""What `atri --lan` proves itself with: the user's own certificate, or one from an authority made for this machine."""

import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network
from pathlib import Path

import ifaddr
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from apps.core.errors import RefusedError
from atri_site.folders import data_dir, write_private

DAYS = 820  # Apple's devices refuse more than 825


@dataclass(frozen=True)
class Identity:
    chain: Path
    key: Path
    names: list[str]  # the first is the one to give out
    authority: x509.Certificate | None = None
    is_new: bool = False


def machine_names() -> list[str]:
    """Its addresses, the likeliest to be the home network's first, then its names."""
    addresses = [str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    usable = [ip for ip in addresses if not ip.startswith(("127.", "169.254."))]
    name = socket.gethostname().partition(".")[0].lower().encode("idna").decode()
    return [*sorted(usable, key=lambda ip: not ip.startswith("192.168.")), f"{name}.local", name]


def given(chain: Path, key: Path) -> Identity:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(chain, key, password="")
        names = _names_in(x509.load_pem_x509_certificates(chain.read_bytes())[0])
    except ssl.SSLError, ValueError, x509.ExtensionNotFound:
        raise RefusedError(
            "--cert and --key need PEM files: a certificate that lists its names, and its own key without a password."
        ) from None
    return Identity(chain, key, [name.replace("*", "atri") for name in names])


def local(names: list[str]) -> Identity:
    """It is kept while it is good for the first of the names, so that phones need not trust a new one."""
    path = data_dir() / "lan.pem"
    with suppress(FileNotFoundError):
        own, authority = x509.load_pem_x509_certificates(path.read_bytes())
        if names[0] in (known := _names_in(own)) and own.not_valid_after_utc > datetime.now(UTC) + timedelta(days=30):
            return Identity(path, path, [name for name in names if name in known], authority)
    write_private(path, _issue(names).decode())
    return Identity(path, path, names, x509.load_pem_x509_certificates(path.read_bytes())[1], is_new=True)


def _names_in(certificate: x509.Certificate) -> list[str]:
    listed = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return [str(name.value) for name in listed if isinstance(name, x509.DNSName | x509.IPAddress)]


def _issue(names: list[str]) -> bytes:
    """The authority is bound to these names. Its key signs one certificate and is never stored."""
    hosts, addresses = list[x509.GeneralName](), []
    for name in names:
        try:
            addresses.append(ip_address(name))
        except ValueError:
            hosts.append(x509.DNSName(name))
    signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    issuer, subject = (
        x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text[:64])])
        for text in (f"ATRI on {names[-1]}", "ATRI server")
    )
    now = datetime.now(UTC)

    def sign(name: x509.Name, public: ec.EllipticCurvePublicKey, *extensions: x509.ExtensionType) -> bytes:
        made = x509.CertificateBuilder(
            issuer, name, public, x509.random_serial_number(), now - timedelta(days=1), now + timedelta(days=DAYS)
        )
        keys = (
            x509.SubjectKeyIdentifier.from_public_key(public),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
        )
        for each in (*extensions, *keys):
            made = made.add_extension(
                each, isinstance(each, x509.BasicConstraints | x509.NameConstraints | x509.KeyUsage)
            )
        return made.sign(signer, hashes.SHA256()).public_bytes(Encoding.PEM)

    networks = [x509.IPAddress(ip_network(address)) for address in addresses or [ip_address("127.0.0.1")]]
    only_signs_certificates = x509.KeyUsage(False, False, False, False, False, True, False, False, False)
    authority = sign(
        issuer,
        signer.public_key(),
        x509.BasicConstraints(True, 0),
        only_signs_certificates,
        x509.NameConstraints([*hosts, *networks], None),
    )
    alternatives = x509.SubjectAlternativeName([*map(x509.IPAddress, addresses), *hosts])
    own = sign(
        subject,
        key.public_key(),
        x509.BasicConstraints(False, None),
        alternatives,
        x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
    )
    return own + authority + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
