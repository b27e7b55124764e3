"""Zeroes the bytes that deleted records leave in the files of a stopped database.

Neo4j deletes a record by a flag, and leaves the rest of it when a shorter value reuses it. Zeroes are what it
reads in a record that was never written. The layouts are those of `configuration.STORE_FORMAT`.
"""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_PAGE_BYTES = 8192
_CHUNK_PAGES = 256
_DYNAMIC_HEADER_BYTES = 8
_PROPERTY_HEADER_BYTES, _PROPERTY_WORDS = 9, 4
_SHORT_STRING_BITS = (8, 4, 4, 5, 5, 5, 6, 6, 6, 7, 8, 4, 4)
"""The bits of a character in each encoding."""

Records = NDArray[np.uint8]
"""One row of bytes for each record."""
Lengths = NDArray[np.int64]
Integers = TypeVar("Integers", int, Lengths)


def zero_unused_store_bytes(directory: Path) -> None:
    """Raise `ValueError` or `LookupError` if a record does not have the expected layout."""
    _scrub_file(directory / "neostore.nodestore.db", 15, _get_used_lengths_of_fixed_records)
    _scrub_file(directory / "neostore.relationshipstore.db", 34, _get_used_lengths_of_fixed_records)
    _scrub_file(directory / "neostore.propertystore.db", 41, _get_used_lengths_of_property_records)
    for name in ("strings", "arrays"):
        path = directory / f"neostore.propertystore.db.{name}"
        record_bytes = int(np.fromfile(path, ">u4", count=1)[0])
        _scrub_file(path, record_bytes, _get_used_lengths_of_dynamic_records, header_records=1)


def _scrub_file(
    path: Path, record_bytes: int, measure: Callable[[Records], Lengths], header_records: int = 0
) -> None:
    """Zero each record after the length that `measure` returns for it."""
    used_page_bytes = _PAGE_BYTES - _PAGE_BYTES % record_bytes
    offsets = np.arange(record_bytes, dtype=np.uint8)
    with path.open("r+b") as file:
        while chunk := bytearray(file.read(_CHUNK_PAGES * _PAGE_BYTES)):
            start = file.tell() - len(chunk)
            pages = np.frombuffer(chunk, np.uint8).reshape(-1, _PAGE_BYTES)[:, :used_page_bytes]
            records = pages.reshape(-1, record_bytes)
            lengths = measure(records)
            lengths[: 0 if start else header_records] = record_bytes
            rows = np.flatnonzero(lengths < record_bytes)
            scrubbed = records[rows] * (offsets < lengths[rows, None].astype(np.uint8))
            if not np.array_equal(scrubbed, records[rows]):
                records[rows] = scrubbed
                pages[:] = records.reshape(pages.shape)
                file.seek(start)
                file.write(chunk)
        file.flush()
        os.fsync(file)


def _get_used_lengths_of_fixed_records(records: Records) -> Lengths:
    return np.where(records[:, 0] & 1, records.shape[1], 0)


def _get_used_lengths_of_dynamic_records(records: Records) -> Lengths:
    """A record holds one block of a long string or array."""
    headers = records[:, :4].copy().view(">u4")[:, 0].astype(np.int64)
    lengths = np.where(_get_bits(headers, 28, 1), _DYNAMIC_HEADER_BYTES + _get_bits(headers, 0, 24), 0)
    if lengths[1:].max() > records.shape[1]:
        raise ValueError("A dynamic record is longer than its block.")
    return lengths


def _get_used_lengths_of_property_records(records: Records) -> Lengths:
    """A record holds values of one or more 64-bit words, and then a zero word unless it is full."""
    words = records[:, _PROPERTY_HEADER_BYTES:].copy().view(">i8")
    word_counts = np.where(words[:, 0], _PROPERTY_WORDS, 0)
    # Only a record with data after a zero word can hold stale bytes, but that word may be part of a value.
    rows = np.flatnonzero((words[:, 0] != 0) & ((words[:, 1:-1] == 0) & (words[:, 2:] != 0)).any(axis=1))
    for row, record_words in zip(rows.tolist(), words[rows].tolist(), strict=True):
        index = 0
        while index < _PROPERTY_WORDS and record_words[index]:
            index += _count_value_words(record_words[index])
        if index > _PROPERTY_WORDS:
            raise ValueError("A property value is longer than its record.")
        word_counts[row] = index
    return np.where(word_counts, _PROPERTY_HEADER_BYTES + 8 * word_counts, 0)


def _count_value_words(word: int) -> int:
    """Return the number of words of the property value that starts with `word`."""
    match _get_bits(word, 24, 4):
        case 1 | 2 | 3 | 4 | 5 | 7 | 9 | 10:  # A small scalar, or a pointer to dynamic records.
            return 1
        case 6:  # A long integer, which may be inlined.
            return 2 - _get_bits(word, 28, 1)
        case 8:  # A double.
            return 2
        case 11:  # A short string.
            return math.ceil((39 + _get_bits(word, 33, 6) * _SHORT_STRING_BITS[_get_bits(word, 28, 5)]) / 64)
        case 12:  # A short array.
            return math.ceil((44 + _get_bits(word, 32, 6) * (_get_bits(word, 38, 6) or 64)) / 64)
        case 13:  # A point.
            return 1 + _get_bits(word, 32, 4)
        case 14:  # A date or local time, which may be inlined; a local datetime, time, datetime or duration.
            kind = _get_bits(word, 28, 4)
            return 2 - _get_bits(word, 32, 1) if kind <= 2 else {3: 2, 4: 2, 5: 3, 6: 4}[kind]
    raise ValueError("A property value has an unknown type.")


def _get_bits(value: Integers, offset: int, count: int) -> Integers:
    return (value >> offset) & ((1 << count) - 1)
