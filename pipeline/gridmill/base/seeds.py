"""From a seed to the key of the kernels' random streams."""

import hashlib


def key_of(text: str) -> int:
    """64 bits from a text that holds the seed and what it is for. Every seed's rows depend on this."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
