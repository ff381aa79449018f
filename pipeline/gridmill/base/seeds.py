"""From a seed to the key of the kernels' random streams."""

import hashlib


def key_of(text: str) -> int:
    """Hashes a text with the seed and its purpose to 64 bits. Changing this changes every seed's rows."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
