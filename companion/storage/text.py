"""Bytes to text, and text to TOML."""

import json
import re
import tomllib

from bs4.dammit import UnicodeDammit

from companion.rules.refusal import BadInput

LARGEST_FILE = 1_000_000


def decode(data: bytes) -> str:
    decoded = UnicodeDammit(data, user_encodings=(encodings := [json.detect_encoding(data), "cp1252"]))
    if decoded.original_encoding not in (decoded.detector.sniffed_encoding, *encodings):
        raise BadInput("this is not text in UTF-8, UTF-16 or Windows-1252")
    return re.sub("\r+\n?", "\n", decoded.unicode_markup or "").rstrip("\x1a\0").lstrip("\ufeff")


def read_toml(data: bytes) -> dict[str, object]:
    text = decode(data)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput("its brackets are nested too deeply") from None
    except ValueError as error:
        try:  # word processors and phones curl the quotes, and web pages harden the spaces
            return tomllib.loads(
                re.sub('[“„]([^\n"]*)[”“]|‘([^\n"]*)’', lambda m: f'"{m[1] or m[2] or ""}"', text).replace("\xa0", " ")
            )
        except (ValueError, RecursionError):
            raise BadInput(f"not valid TOML: {error}") from None
