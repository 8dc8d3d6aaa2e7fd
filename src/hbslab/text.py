"""Text files as editors save them."""

import codecs


def encoding_of(data: bytes) -> str:
    """UTF-16 or UTF-8, by the byte-order mark. Either codec drops the mark."""
    return "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
