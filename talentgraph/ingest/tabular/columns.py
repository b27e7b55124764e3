"""Maps an export's columns to document fields, by known aliases or by the user's overrides."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from talentgraph.errors import InputError
from talentgraph.ingest.tabular.delimited import normalize_column_name
from talentgraph.records import DocumentKind
from talentgraph.text.fields import make_field_name

# If a header has two aliases of one field, the earlier alias is used.
_SHARED_ALIASES = {
    "location": "location, job location, work location, location name, locations, city, address",
    "category": "category, job category, department, team",
    "email": "email, email address, contact email, emails",
    "phone": "phone, phone number, telephone, mobile, mobile phone, mobile number, tel, cell",
}
_COLUMN_ALIASES = {
    DocumentKind.AD: _SHARED_ALIASES
    | {
        "id": "id, job id, ad id, posting id, requisition id, req id, vacancy id, record id, uniq id, uuid, "
        "reference, ref, job reference, job ref, reference number, job number",
        "title": "title, job title, business title, position title, posting title, "
        "position, role, vacancy, name",
        "text": "text, job description, description, full description, description text, description plain, "
        "job text, ad text, body, content, description html, job details, job ad, advert",
        "company": "company, company name, employer, employer name, organization, organisation, "
        "hiring organization name, agency",
        "url": "url, job url, link, job link, absolute url, job posting url, apply url",
        "posted": "posted, date posted, posted date, posting date, posted at, posted on, published, "
        "published at, publication date, created at, created, date",
        "expires": "expires, expiry date, expiration date, expires at, valid through, closing date, closes, "
        "deadline, application deadline, post until",
        "pay": "pay, salary, salary range, compensation, wage",
        "employment_type": "employment type, job type, contract type, work type, contract",
        "remote": "workplace type, remote, is remote, remote allowed, telecommuting",
    },
    DocumentKind.CV: _SHARED_ALIASES
    | {
        "id": "id, candidate id, applicant id, resume id, cv id, person id, record id, uuid, reference, ref",
        "title": "title, headline, current title, current job title, current position, job title, occupation",
        "name": "name, full name, candidate name, applicant name, candidate, applicant",
        "first_name": "first name, given name, forename",
        "last_name": "last name, surname, family name",
        "text": "text, resume text, cv text, resume str, resume content, resume, cv, description, body, "
        "content, resume html",
        "company": "company, current company, current employer, employer",
        "url": "url, profile url, linkedin, linkedin url, website",
        "updated": "updated, cv date, resume date, last updated, updated at, updated on, date updated, "
        "last modified, modified, meta last modified",
        "applied_to": "applied to, applied to ad, ad id, job id, requisition id, req id, vacancy id, "
        "job reference, job ref, applied for, job applied for, position applied for, role applied for, "
        "applied job, vacancy, requisition",
    },
}
# Exports often spread a document over such columns, beside a description or in place of one.
_SECTION_COLUMNS = {
    DocumentKind.AD: "summary, job summary, responsibilities, duties, requirements, job requirements, "
    "qualifications, minimum qualifications, minimum qual requirements, required qualifications, "
    "preferred qualifications, skills, required skills, preferred skills, nice to have",
    DocumentKind.CV: "summary, profile, about, bio, experience, work experience, work history, "
    "employment history, education, skills, key skills, languages, certifications",
}
_DATE_ORDERS = {"day-first": True, "month-first": False}


class ColumnLayout(NamedTuple):
    """Column indexes in a row."""

    fields: dict[str, int]
    texts: list[int]
    """The columns that make up the text."""
    sections: list[int]
    """The subset of `texts` whose column name becomes a heading."""
    custom_fields: dict[str, int]
    """The remaining columns, by field name."""


class ColumnMapper:
    def __init__(self, kind: DocumentKind, overrides: Mapping[str, str]) -> None:
        self.overrides = dict(overrides)
        self._kind = kind
        self._ignored = set(map(normalize_column_name, self.overrides.pop("ignore", "").split("+")))
        order = self.overrides.pop("dates", None)
        if order is not None and order not in _DATE_ORDERS:
            raise InputError("date_order_invalid", 'The date order "{value}" is unknown.', value=order)
        self.day_first = _DATE_ORDERS.get(order or "")
        self._aliases = {
            field: list(map(normalize_column_name, names.split(",")))
            for field, names in _COLUMN_ALIASES[kind].items()
        }
        self._sections = set(map(normalize_column_name, _SECTION_COLUMNS[kind].split(",")))
        if unknown := self.overrides.keys() - self._aliases.keys():
            raise InputError(
                "column_field_unknown",
                "The field {field} is unknown; use one of {fields}.",
                field=min(unknown),
                fields=", ".join(sorted(self._aliases)),
            )
        override_names = {
            normalize_column_name(part)
            for column in self.overrides.values()
            for part in (column, *column.split("+"))
        }
        self._known = self._sections.union(override_names, *self._aliases.values()) - {""}

    def count_known_columns(self, row: Sequence[str]) -> int:
        """Return the number of known column names in `row`."""
        return len(self._known.intersection(normalize_column_name(cell) for cell in row if len(cell) < 100))

    def has_text_column(self, header: Sequence[str]) -> bool:
        override = self.overrides.get("text")
        names = (
            map(normalize_column_name, (override, *override.split("+")))
            if override
            else (*self._aliases["text"], *self._sections)
        )
        return not set(names).isdisjoint(map(normalize_column_name, header))

    def resolve_layout(self, header: Sequence[str]) -> ColumnLayout:
        keys = list(map(normalize_column_name, header))
        override_indexes = {field: self._find_override_indexes(field, header) for field in self.overrides}
        used_indexes = {index for indexes in override_indexes.values() for index in indexes}
        fields = {field: indexes[0] for field, indexes in override_indexes.items() if indexes}
        for field, names in self._aliases.items():
            matches = [
                i for name in names for i, key in enumerate(keys) if key == name and i not in used_indexes
            ]
            if matches and field not in override_indexes:
                ambiguous_indexes = [
                    i for i in matches if _is_ambiguous_alias(field, keys[matches[0]], keys[i])
                ]
                if len(ambiguous_indexes) > 1:
                    both = " and ".join(f'"{header[i]}"' for i in ambiguous_indexes)
                    raise _make_column_error(f"Both {both} could hold the {field}", field, header)
                fields[field] = matches[0]
        texts = override_indexes.get("text") or ([fields["text"]] if "text" in fields else [])
        is_full_text = "text" in override_indexes or (
            texts and keys[texts[0]].startswith(("text", "resume", "cv"))
        )
        sections = (
            texts[1:]
            if is_full_text
            else [i for i, key in enumerate(keys) if key in self._sections and i not in used_indexes]
        )
        if not texts and not sections:
            raise _make_column_error("No column has a usual name for the text", "text", header)
        fields.pop("text", None)
        custom_fields = self._map_custom_field_columns(header, {*fields.values(), *texts, *sections})
        return ColumnLayout(fields, texts[:1] + sections, sections, custom_fields)

    def _map_custom_field_columns(
        self, header: Sequence[str], used_indexes: Collection[int]
    ) -> dict[str, int]:
        # A disabled field's column stays ignored, and so does another form of the text, such as its HTML.
        disabled_fields = [field for field, column in self.overrides.items() if not column]
        ignored = self._ignored.union(*(self._aliases[field] for field in disabled_fields))
        ignored.update(
            alias for alias in self._aliases["text"] if alias.endswith(("html", "text", "plain", "str"))
        )
        indexes: dict[str, int] = {}
        for index, column in enumerate(header):
            if index not in used_indexes and normalize_column_name(column) not in ignored:
                name = make_field_name(self._kind, column)
                indexes[f"{name}_{index + 1}" if name in indexes else name] = index
        return indexes

    def _find_override_indexes(self, field: str, header: Sequence[str]) -> list[int]:
        """Return the indexes of the override. "" disables `field`, and "+" joins several text columns."""
        column_name = self.overrides[field]
        if not column_name:
            return []
        names = [column_name] if field != "text" or column_name in header else column_name.split("+")
        indexes = []
        for name in names:
            exact = [i for i, column in enumerate(header) if column == name]
            matches = exact or [
                i
                for i, column in enumerate(header)
                if normalize_column_name(column) == normalize_column_name(name)
            ]
            if len(matches) != 1:
                raise _make_column_error(
                    f'{"Several columns are" if matches else "No column is"} named "{name}"', field, header
                )
            indexes += matches
        return indexes


def _is_ambiguous_alias(field: str, best_alias: str, other_alias: str) -> bool:
    """Return whether the order of aliases is insufficient to choose between the two."""
    if field == "text" and best_alias in ("jobdescription", "description", "body"):
        return other_alias in ("jobdescription", "description", "fulldescription", "body", "content")
    return field in ("id", "text", "title") and best_alias == other_alias


def _make_column_error(problem: str, field: str, header: Sequence[str]) -> InputError:
    names = ", ".join(f'"{" ".join(name.split())[:40]}"' for name in header[:40] if name.strip())
    return InputError(
        "column_unresolved",
        "{problem}. The columns are {columns}.",
        problem=problem,
        field=field,
        columns=names or "unnamed",
    )
