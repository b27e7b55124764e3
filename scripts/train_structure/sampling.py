"""Random replacement values for spans, drawn from the labelled CVs and from word lists."""

import calendar
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from scripts.train_structure.corpus import LABEL_YEAR, LabelledText
from talentgraph.text.normalization import fold_case_and_accents

PLACEHOLDERS = ("Company Name", "City , State", "City", "State")

_GRADES = "Senior|Junior|Lead|Assistant|Principal|Sr.|Jr.|Trainee|Associate|Deputy|Graduate|Chief|Staff"
_TITLE_SUFFIXES = " II| I| III| Intern| Trainee| Assistant| Apprentice"
_COMPANY_SUFFIXES = (
    "Ltd|Inc.|LLC|Group|Solutions|Technologies|Systems|Consulting|Bank|Hospital|Logistics|& Co.|Pvt. Ltd.|"
    "Labs|Studio|Media|Health|Services|Partners|Corp.|Foods|Motors|Hotel|Engineering|Agency|GmbH|Software|"
    "Medical Center|Design|Marketing|Construction|Analytics|Research|Financial|Management|Corporation|Company"
)
_SCHOOL_FORMATS = (
    "University of {}|{} University|{} College|{} State University|{} High School|{} Community College|"
    "{} Institute of Technology|{} Polytechnic|{} Academy|{} Business School|Technical University of {}|"
    "Universidad de {}|{} Secondary School|{} School of Art|Université de {}|{} Technical College|TU {}|"
    "Institute of Technology {}|University College {}|{} Grammar School|Government High School, {}|Lycée {}"
)
_DATE_FORMATS = (
    *["{short} {year}"] * 6,
    *["{long} {year}", "{month:02}/{year}", "{year}"] * 4,
    *("{short}. {year}", "{month}/{year}", "{month:02}.{year}", "{year}-{month:02}", "{year}.{month:02}"),
    *("{short} '{yy:02}", "{short}-{yy:02}", "{month:02}/{yy:02}", "{day:02}/{month:02}/{year}"),
    *("{day} {long} {year}", "{long} {day}, {year}", "{long}, {year}", "{year}/{month:02}"),
)
_RANGE_SEPARATORS = (" – ", " – ", " – ", " - ", " - ", " - ", "–", "-", " to ", " to ", " — ", " -- ", " → ")
_PRESENT = ("Present", "Present", "Present", "present", "Current", "Now", "Ongoing", "date", "today")


class TextSampler:
    def __init__(self, word_lists: Mapping[str, Sequence[str]], rng: random.Random) -> None:
        self.rng, self._word_lists = rng, word_lists

    def is_drawn(self, probability: float) -> bool:
        return self.rng.random() < probability

    def choose(self, options: str) -> str:
        """Return one of the `|`-separated `options`."""
        return self.rng.choice(options.split("|"))

    def sample_word(self, list_name: str) -> str:
        return self.rng.choice(self._word_lists[list_name])


class SpanTextSampler(TextSampler):
    def __init__(
        self, cvs: Iterable[LabelledText], word_lists: Mapping[str, Sequence[str]], rng: random.Random
    ) -> None:
        super().__init__(word_lists, rng)
        texts: defaultdict[tuple[str, str | None], list[str]] = defaultdict(list)
        for cv in cvs:
            for span in cv.spans:
                text = " ".join(cv.text[span.start : span.end].split())
                if text not in PLACEHOLDERS:
                    texts[span.label, span.value if span.label in ("section", "skill") else None].append(text)
        self._labelled_texts = dict(texts)

    def sample_text(self, label: str, value: str | None = None) -> str:
        """Return a text for a span of `label`. `value` matters only for sections and skills."""
        generators: dict[str, Callable[[], str]] = {
            "name": self._generate_name,
            "location": self._generate_town,
            "job_location": self._generate_town,
            "title": self._generate_title,
            "employer": self._generate_employer,
            "school": self._generate_school,
            "field": lambda: self.sample_word("field"),
            "skill": lambda: self.sample_word("title" if value == "third_party" else "skill"),
        }
        if label in generators and self.is_drawn({"name": 0.8, "skill": 0.3}.get(label, 0.55)):
            return generators[label]()
        key = label, value if label in ("section", "skill") else None
        return self.rng.choice(self._labelled_texts.get(key) or [value or label])

    def sample_email(self, name: str) -> str:
        words = [
            word for word in fold_case_and_accents(name).split() if word.isalpha() and word.isascii()
        ] or ["mail"]
        first, last = words[0], words[-1]
        user = self.choose(f"{first}.{last}|{first}{last}|{first[0]}{last}|{first}|{last}88|hello|jb1987")
        return f"{user}@{self.choose('example.org|email.com|gmail.com|example.com|outlook.com')}"

    def sample_date_style(self) -> tuple[str, str]:
        """Return the format of one date, and the separator of a range."""
        return self.rng.choice(_DATE_FORMATS), self.rng.choice(_RANGE_SEPARATORS)

    def sample_date_text(self, date_format: str, year: int) -> str:
        month = self.rng.randint(1, 12)
        names = {"short": calendar.month_abbr[month], "long": calendar.month_name[month]}
        return date_format.format(year=year, yy=year % 100, month=month, day=self.rng.randint(1, 28), **names)

    def format_range(self, style: tuple[str, str], start_year: int, end_year: int | None) -> str:
        end = self.sample_date_text(style[0], end_year) if end_year else self.rng.choice(_PRESENT)
        return self.sample_date_text(style[0], start_year) + style[1] + end

    def sample_past_year(self) -> int:
        return LABEL_YEAR - 1 - int(self.rng.triangular(0, 25, 2))

    def _generate_name(self) -> str:
        if self.is_drawn(0.02):
            return self.sample_word("non_latin_name")
        given_name, surname = self.sample_word("given_name"), self.sample_word("surname")
        middle = self.rng.choice(["", "", "", "", "", f"{surname[0]}. ", f"{self.sample_word('surname')} "])
        return f"{given_name} {middle}{self.sample_word('surname')}"

    def _generate_town(self) -> str:
        town = self.sample_word("town")
        if town[-2:].isupper() and not town.endswith("UK") and self.is_drawn(0.1):
            return f"{town}, USA"
        return town if self.is_drawn(0.7) else town.partition(",")[0]

    def _generate_title(self) -> str:
        title = self.sample_word("title")
        if self.is_drawn(0.85):
            title = title.partition(" (")[0]
        if self.is_drawn(0.2):
            return f"{self.choose(_GRADES)} {title}"
        if self.is_drawn(0.06):
            return title + self.choose("/| / | & | and ") + self.sample_word("title").partition(" (")[0]
        return title + self.choose(_TITLE_SUFFIXES) * self.is_drawn(0.08)

    def _generate_employer(self) -> str:
        source = self.choose("company|advertiser|advertiser|school|surname|town|labelled|labelled")
        if source in ("company", "advertiser", "school"):
            return self.sample_word(source)
        if source == "labelled":
            stem = self.choose(f"{self.sample_word('advertiser')}|{self.sample_word('surname')}")
            return " ".join([stem, *self.rng.choice(self._labelled_texts["employer", None]).split()[1:]])
        return f"{self.sample_word(source).partition(',')[0]} {self.choose(_COMPANY_SUFFIXES)}"

    def _generate_school(self) -> str:
        if self.is_drawn(0.3):
            return self.sample_word("school")
        stem = self.sample_word(self.choose("town|town|surname")).partition(",")[0]
        return self.choose(_SCHOOL_FORMATS).format(stem)
