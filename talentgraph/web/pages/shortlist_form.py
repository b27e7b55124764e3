"""Converts between a `ShortlistRequest` and the shortlist's form fields, which are also its URL's query."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated, Any, get_origin

from fastapi import Depends, Request
from more_itertools import always_iterable
from pydantic import ValidationError
from starlette.datastructures import ImmutableMultiDict

from talentgraph.errors import InputError, NotFoundError
from talentgraph.web.drafts import DraftStore
from talentgraph.web.error_handlers import ErrorDetail, to_error_detail
from talentgraph.web.schemas import ShortlistRequest

FormFields = ImmutableMultiDict[str, str]
FormField = tuple[str, str]

_MARKS = ("must", "nice", "ignore")
_AD_FIELD_NAMES = ("ad", "draft", "text")
# These lists are typed into one input each.
_SEPARATORS = {"languages": ",", "place": ";", "source": ";", "where": ";"}
_WEIGHT_PREFIX = "weight_"


async def _read_nonblank_form_fields(request: Request) -> FormFields:
    fields = await request.form(max_files=0) if request.method == "POST" else request.query_params
    return FormFields([(name, str(value)) for name, value in fields.multi_items() if str(value).strip()])


FormFieldsDep = Annotated[FormFields, Depends(_read_nonblank_form_fields)]


def parse_shortlist_request(fields: FormFields, drafts: DraftStore) -> ShortlistRequest:
    """Build the request from the fields of the same names.

    A `mark` is `must|nice|ignore:REQUIREMENT`, `add` is a further `nice`, and `draft` is a pasted ad's id.
    """
    values: dict[str, Any] = {
        name: fields.getlist(name) if get_origin(field.annotation) is list else fields[name]
        for name, field in ShortlistRequest.model_fields.items()
        if name in fields
    }
    marks = [mark.partition(":") for mark in fields.getlist("mark")]
    values |= {mark: [value for name, _, value in marks if name == mark] for mark in _MARKS}
    values["nice"] += fields.getlist("add")
    for name, separator in _SEPARATORS.items():
        parts = separator.join(fields.getlist(name)).split(separator)
        values[name] = [part.strip() for part in parts if part.strip()]
    values["weights"] = {
        name.removeprefix(_WEIGHT_PREFIX): fields[name] for name in fields if name.startswith(_WEIGHT_PREFIX)
    }
    if "draft" in fields:
        values["text"] = drafts.get_text(fields["draft"])
    return ShortlistRequest.model_validate(values | {"saved": False})


def convert_preferences_to_form_fields(preferences: Mapping[str, Any]) -> Iterator[FormField]:
    """Yield the form fields from which `parse_shortlist_request` would build `preferences`."""
    for name, value in preferences.items():
        if name in _MARKS:
            yield from (("mark", f"{name}:{requirement}") for requirement in value)
        elif name in _SEPARATORS:
            yield name, f"{_SEPARATORS[name]} ".join(always_iterable(value))
        elif name == "weights":
            yield from ((_WEIGHT_PREFIX + part, f"{weight:g}") for part, weight in value.items())
        else:
            yield from (
                (name, f"{item:g}" if isinstance(item, float) else str(item))
                for item in always_iterable(value)
            )


def select_ad_fields(fields: FormFields) -> FormFields:
    return FormFields([field for field in fields.multi_items() if field[0] in _AD_FIELD_NAMES])


def apply_valid_fields(
    fields: FormFields, apply: Callable[[FormFields], None]
) -> dict[FormField, ErrorDetail]:
    """Call `apply` with `fields`, bisecting to omit those that make it fail, and return their errors.

    Its last successful call has every valid field.
    """
    accepted = select_ad_fields(fields).multi_items()
    errors: dict[FormField, ErrorDetail] = {}

    def accept_fields(pending: Sequence[FormField]) -> None:
        try:
            apply(FormFields([*accepted, *pending]))
        except (InputError, NotFoundError, ValidationError) as error:
            if not pending:
                raise
            if len(pending) == 1:
                errors[pending[0]] = to_error_detail(error)
            else:
                accept_fields(pending[: len(pending) // 2])
                accept_fields(pending[len(pending) // 2 :])
        else:
            accepted.extend(pending)

    optional_fields = [field for field in fields.multi_items() if field[0] not in _AD_FIELD_NAMES]
    accept_fields(optional_fields)
    if errors and errors.keys() == set(optional_fields):
        accept_fields([])
    return errors
