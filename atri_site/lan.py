"""`atri --lan`: HTTPS for the other devices on this network, and a QR code to pair one."""

import sys

import click
import segno
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding
from django.conf import settings
from twisted.internet.endpoints import quoteStringArgument

from atri_site.certificates import Identity

TRUST = """The first time, have the phone trust this computer:
  1. On the phone open {url}/authority.crt, go past the warning this once, and save the certificate.
  2. iPhone: Settings, Profile Downloaded, Install. Then General, About, Certificate Trust Settings, and switch ATRI on.
     Android: in Settings search for "CA certificate", and choose the file.
  It vouches only for {names}. Check that its SHA-256 fingerprint is
  {fingerprint}"""


def endpoint(identity: Identity, port: int) -> str:
    chain, key = (quoteStringArgument(str(path)) for path in (identity.chain, identity.key))
    more = f":extraCertChain={chain}" * (not identity.authority)
    return f"ssl:port={port}:interface=0.0.0.0:privateKey={key}:certKey={chain}{more}"


def announce(identity: Identity, port: int) -> None:
    from apps.accounts import links
    from apps.accounts.models import User

    settings.ALLOWED_HOSTS += identity.names
    settings.PUBLIC_URL = url = f"https://{identity.names[0]}" + f":{port}" * (port != 443)
    click.echo(f"Other devices on this network can open {url}")
    if identity.authority:
        settings.AUTHORITY = identity.authority.public_bytes(Encoding.DER)
        settings.AUTHORITY_FINGERPRINT = fingerprint = identity.authority.fingerprint(hashes.SHA256()).hex(" ").upper()
        if identity.is_new:
            click.echo("The certificate is new, so a phone that trusted an earlier one must trust this one.")
        click.echo(TRUST.format(url=url, names=", ".join(identity.names), fingerprint=fingerprint))
    if not (owner := User.owner()).has_usable_password():
        return click.echo("Once you have made your account, pair a phone under Settings, Account.")
    link = links.to_pair(owner, url)
    if sys.stdout.isatty():
        segno.make(link).terminal(compact=True)
    click.echo(f"This signs one device in as {owner}, within {links.PAIRING_MINUTES} minutes: {link}")
    click.echo("Settings, Account makes more codes, and revokes devices.")
