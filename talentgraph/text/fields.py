"""The names and typed values of custom fields: the columns of an export that have no standard meaning."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from talentgraph.text.normalization import fold_case_and_accents
from talentgraph.text.number_words import NUMBERS_BY_WORD

MAX_NAME_CHARACTERS = 60
MAX_VALUE_CHARACTERS = 10_000
PROPERTY_PREFIX = "field_"
"""Precedes the name of a custom field among a candidate's node properties."""

_SHARED_NAMES = {
    "record_id",
    "board",
    "company",
    "location",
    "category",
    "url",
    "email",
    "phone",
    "posted",
    "expires",
}
STANDARD_NAMES = {
    "ad": _SHARED_NAMES | {"pay", "employment_type", "remote"},
    "cv": _SHARED_NAMES | {"updated"},
}

_PROTECTED_NAME = re.compile(
    r"(?:^|_)(?:sex|age|ages|race|racial|dob|d_o_b|born|yob|faith|creed|caste|tribe|children|kids|dependants"
    r"|dependents|spouse|married|salutation|honorific|pronouns?|photo|picture|avatar|headshot|ssn|nino|eeoc?"
    r"|male|female|bame|lgbtq?i?a?|hispanic|latino|indigenous|aboriginal|minority|(?:skin_)?colou?r_of_skin|skin"
    r"|union_member(?:ship)?|trade_union|national_(?:origin|insurance|id)|country_of_origin|social_security"
    r"|passport_(?:no|number)|(?:civil|family|military|health)_status|(?:health|medical)_(?:conditions?|history)"
    r"|health$)(?:_|$)"
    r"|gender|birth|ethnic|religio|disabilit|disabled|neurodiver|marital|nationalit|citizenship|veteran|sexual"
    r"|pregnan|maternity|political|diversity|criminal|conviction"
)
# An export in another locale has translated headers, even if its CVs are in English. No accents are kept.
_TRANSLATED_PROTECTED_NAME = re.compile(
    r"(?:^|_)(?:sexe|sexo|sesso|gen(?:re|ero|ere)|płec|kon|kjønn|køn|пол|alter|edad|idade|wiek|alder"
    r"|возраст|ras|rasse|raza|raca|razza|anrede|civilite|aanhef|foto|zdjecie|kinder|enfants|hijos|filhos|figli"
    r"|bsn|pesel|dni|cpf|(?:etat|estado|stato)_civile?|stan_cywilny|codice_fiscale)(?:_|$)"
    r"|geschlecht|geslacht|leeftijd|sukupuoli|cinsiyet|pohlavi|geburt|geboren|geboorte|naissance|nacimiento|nascimento"
    r"|nascita|urodzen|narozen|f[oø]dsel|fodelse|personnummer|syntyma|dogum|рождени|staatsangeh|staatsburger"
    r"|nacionalidad|nazionalit|cittadinanza|obywatelstw|narodowos|medborgar|statsborger|гражданств|национальн"
    r"|ethni|etni[ace]|konfession|religi|godsdienst|wyznani|behinderung|handicap|discapacidad|deficiencia"
    r"|niepełnospraw|familienstand|burgerlijke|situation_familiale|civilstand|gewerkschaft|syndica[lt](?:_|$)"
    r"|性别|性別|年龄|年齡|年齢|出生|生年月日|国籍|民族|婚姻|宗教"
)
_PROTECTED_VALUE = re.compile(
    r"(?:fe)?male|(?:wo)?man|non-?binary|mrs?\.?|mx|miss|(?:un)?married|divorced|widowed"
    r"|(?:white|black|asian)(?: british| irish| african| caribbean| or african american)|caucasian"
    r"|african[ -]american|hispanic(?: or latino)?|christianity|muslim|jewish|hindu|sikh|buddhist|catholic"
    r"|heterosexual|bisexual|gay|lesbian|mannlich|weiblich|herr|frau|verheiratet|ledig|homme|femme|masculino?"
    r"|fem[ei]nino?|hombre|mujer|maschio|femmina|vrouw|kobieta|mezczyzna|kvinn[ae]|мужскои|женскии|男性?|女性?"
)
_BOOLEANS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
_CURRENCY = (
    r"(?:[a-z]{0,2}[$£€¥₹]|usd|eur|gbp|chf|"
    r"[cn][az]d|aud|sgd|hkd|inr|jpy|cny|aed|zar|[sdn][eko]k|pln|ron|czk|zł|kr)"
)
_DIGITS = r"-?\d(?:[\d.,'’ ]{0,18}\d)?"
_AMOUNT = re.compile(
    rf"(?:~|c\.|circa|about|approx\.?)? ?{_CURRENCY}? ?(?P<digits>{_DIGITS}) ?(?P<scale>[km])?"
    rf"(?: ?(?:[-–]|to) ?{_CURRENCY}? ?(?P<upper>{_DIGITS}) ?(?P<upper_scale>[km])?)? ?{_CURRENCY}?\+?"
    r" ?(?:%|years?|yrs?|p\.?a\.?|gross|(?:per |a |/ ?)(?:annum|year|yr|month|day|hour|hr))?"
)
_COUNTS = NUMBERS_BY_WORD | {"a": 1}
_DAYS_PER_UNIT = {"d": 1, "w": 7, "m": 30}
_DURATION = re.compile(
    rf"(\d{{1,4}}(?:\.\d)?|{'|'.join(_COUNTS)})[ -]?(?:calendar )?"
    r"(d(?:ays?)?|w(?:eeks?|ks?)?|m(?:onths?|ths?|os?))['’]?(?: notice)?"
)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class FieldType(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    RANGE = "range"
    DURATION = "duration"
    DATE = "date"
    BOOLEAN = "boolean"


@dataclass(frozen=True, slots=True)
class TypedField:
    text: str
    """As it was written."""
    type: FieldType
    value: bool | int | float | str
    """For a range its lower bound, and for a duration its days."""


def make_field_name(kind: str, column: str) -> str:
    """Return `column` in snake case, with a suffix if that is the name of a standard field of `kind`."""
    name = normalize_field_name(column)
    return f"{name}_column" if name in STANDARD_NAMES[kind] else name


def normalize_field_name(name: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).casefold())
    return "_".join(words)[:MAX_NAME_CHARACTERS]


def is_protected_field(name: str, value: object) -> bool:
    """Return whether a CV's field states sex, age, ethnicity or the like, which is never stored."""
    folded_name = fold_case_and_accents(normalize_field_name(name))
    return bool(
        _PROTECTED_NAME.search(folded_name)
        or _TRANSLATED_PROTECTED_NAME.search(folded_name)
        or name.casefold() == "età"  # Without its accent, this is an ETA.
        or _PROTECTED_VALUE.fullmatch(fold_case_and_accents(str(value)))
    )


def make_protected_fields_note(names: Iterable[str]) -> str:
    quoted = ", ".join(f'"{name[:40]}"' for name in names)
    return f"Left out, as sex, age, ethnicity and the like are never stored: {quoted}."


def parse_custom_fields(kind: str, fields: Mapping[str, object]) -> dict[str, TypedField]:
    return {
        normalize_field_name(name): parse_typed_field(
            ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        )
        for name, value in fields.items()
        if name not in STANDARD_NAMES[kind]
    }


def build_field_properties(cv_fields: Mapping[str, object]) -> dict[str, object]:
    return {
        PROPERTY_PREFIX + name: field.value for name, field in parse_custom_fields("cv", cv_fields).items()
    }


def parse_typed_field(text: str) -> TypedField:
    folded = " ".join(text.casefold().split())
    if folded in _BOOLEANS:
        return TypedField(text, FieldType.BOOLEAN, _BOOLEANS[folded])
    if _ISO_DATE.fullmatch(folded):
        return TypedField(text, FieldType.DATE, folded)
    if re.fullmatch(r"(?:available )?immediate(?:ly)?", folded):
        return TypedField(text, FieldType.DURATION, 0)
    if duration := _DURATION.fullmatch(folded):
        count = float(_COUNTS.get(duration[1], duration[1]))
        return TypedField(text, FieldType.DURATION, round(count * _DAYS_PER_UNIT[duration[2][0]]))
    if (amount := _AMOUNT.fullmatch(folded)) and (number := _parse_scaled_amount(amount)) is not None:
        return TypedField(text, FieldType.RANGE if amount["upper"] else FieldType.NUMBER, number)
    return TypedField(text, FieldType.TEXT, text)


def _parse_scaled_amount(amount: re.Match[str]) -> int | float | None:
    has_currency = bool(re.search(_CURRENCY, amount[0]))
    number, upper = (_parse_number(amount[name] or "0", has_currency) for name in ("digits", "upper"))
    if number is None or upper is None:
        return None
    scale = amount["scale"] or (amount["upper_scale"] if number <= upper else None)
    # Without a currency "3m" may be months, and a descending pair is a code, such as a phone number.
    if (scale == "m" and not has_currency) or (
        amount["upper"] and not scale and not amount["upper_scale"] and upper < number
    ):
        return None
    number = round(number * {"k": 1e3, "m": 1e6}.get(scale or "", 1), 6)
    return int(number) if number.is_integer() else number


def _parse_number(digits: str, has_currency: bool) -> float | None:
    """A leading zero or more than 15 digits marks a code, which stays text."""
    grouped = re.fullmatch(
        r"(-?[1-9]\d{0,2}(?:,\d\d)*([.,'’ ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?", digits
    )
    # "45.000" has a thousands separator, and "3.125" a decimal point.
    if grouped and (has_currency or not re.fullmatch(r"-?\d+\.\d\d[1-9]", digits)):
        return float(f"{re.sub(r'[^-0-9]', '', grouped[1])}.{grouped[3] or 0}")
    is_plain = re.fullmatch(r"-?(?:0|[1-9]\d{0,14})(?:[.,]\d+)?", digits)
    return float(digits.replace(",", ".")) if is_plain else None
