"""Whom a laptop trusts: itself, and the holder of a certificate that its user names."""

import ssl

from arena.model import InputError
from arena.model.text import quoted

LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")


def trusting(ca_file: str, cure: str) -> ssl.SSLContext:
    """`cure` ends the refusal of a file that cannot be used."""
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        cause = "it is no PEM file" if isinstance(error, ssl.SSLError) else error.strerror
        raise InputError(
            f"Cannot use the certificate {quoted(ca_file, 200)} ({cause}): {cure}."
        ) from None
