"""The instructor's secret, and the random numbers that depend on it."""

import hmac
import json
import os
import re
import secrets
from os import PathLike
from pathlib import Path

import numpy as np

SECRET_BYTES = 16


def load_or_create_secret(path: str | PathLike[str]) -> bytes:
    """The 128-bit secret in `path`, made first if there is none. It is never overwritten.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "private", "secret.txt")
    ...     load_or_create_secret(path) == load_or_create_secret(path)
    True
    """
    file = Path(path)
    if not file.exists():
        keep_out_of_git(file)
        handle = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with os.fdopen(handle, "w", encoding="ascii") as stream:
            stream.write(secrets.token_hex(SECRET_BYTES) + "\n")
    return load_secret(file)


def load_secret(path: str | PathLike[str]) -> bytes:
    """The secret in `path`, which must exist."""
    file = Path(path)
    if not file.is_file():
        raise ValueError(
            f"There is no secret at {str(file)!r}; restore it from your backup, or say where it "
            "is with --secret PATH. A new one would give different panels."
        )
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        text = stream.read(100).strip()
    if not re.fullmatch(f"[0-9a-fA-F]{{{2 * SECRET_BYTES}}}", text):
        raise ValueError(
            f"{str(file)!r} is not a secret, which is {2 * SECRET_BYTES} hexadecimal digits; "
            "restore it from your backup, or name another file."
        )
    return bytes.fromhex(text)


def keep_out_of_git(file: Path) -> None:
    """Make `file`'s folder and have git ignore it: all of it, unless it holds other work."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    ignore = file.with_name(".gitignore")
    lines = ignore.read_bytes().splitlines() if ignore.exists() else []
    own = b"/" + re.sub(rb"([\[\]*?\\ ])", rb"\\\1", os.fsencode(file.name))
    if lines != [b"*"] and own not in lines:
        lines.append(own if any(file.parent.iterdir()) else b"*")
        ignore.write_bytes(b"\n".join(lines) + b"\n")


def digest(secret: bytes, *labels: object) -> bytes:
    """HMAC-SHA256 of the labels as a JSON list of text, so ("a", "bc") is not ("ab", "c")."""
    return hmac.digest(secret, json.dumps(list(map(str, labels))).encode(), "sha256")


def seeded(secret: bytes, *labels: object) -> np.random.Generator:
    """Random numbers fixed by the secret and the labels, and unrelated to any other labels'.

    >>> first, again = (seeded(bytes(16), "Spring", "S001").random() for _ in range(2))
    >>> first == again != seeded(bytes(16), "Autumn", "S001").random()
    True
    """
    return np.random.Generator(np.random.PCG64(int.from_bytes(digest(secret, *labels))))
