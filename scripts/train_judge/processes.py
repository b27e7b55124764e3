"""Spreads the preparation of training data over the cores."""

import multiprocessing
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

ItemT, ResultT = TypeVar("ItemT"), TypeVar("ResultT")

_inherited: dict[str, Any] = {}


def map_in_processes(function: Callable[[ItemT], ResultT], items: Sequence[ItemT]) -> list[ResultT]:
    """The processes are forked, so neither `function` nor `items` is pickled. CUDA must not be in use yet."""
    _inherited.update(function=function, items=items)
    with multiprocessing.get_context("fork").Pool() as pool:
        return pool.map(_process_item, range(len(items)), chunksize=len(items) // 500 + 1)


def _process_item(index: int) -> Any:
    return _inherited["function"](_inherited["items"][index])
