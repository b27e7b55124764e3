"""The form in which the names of employers and schools are compared."""

import re

from talentgraph.text.normalization import fold_for_search

_MAX_KEY_CHARS = 200
LEGAL_FORM_PATTERN = (
    "(?:ltd|limited|plc|llp|llc|lp|inc|incorporated|corp|corporation|co|company|pty|pvt|private|pte|gmbh|mbh"
    "|ag|kg|se|ev|sa|sas|sarl|sl|srl|spa|bv|nv|ab|as|aps|oy|oyj|kk|sdn|bhd|ltda|lda|sro|sp z oo|pllc|pc)"
)
_LEGAL_FORMS = re.compile(f"(?: (?:and )?{LEGAL_FORM_PATTERN})+$")
_ABBREVIATIONS = {"univ": "university", "saint": "st", "intl": "international", "dept": "department"}
_PLACEHOLDER = re.compile(
    r"(?:(?:company|employer|organi[sz]ation|school|university|college|institution|client)(?: name)?|name"
    r"|self(?: ?employ\w+)?|free ?lanc\w*|independent|sole trader|own business|private|confidential"
    r"|undisclosed|anonymous|unknown|none|n a|na|city(?: state)?|state|remote|stealth(?: mode)?(?: startup)?"
    r"|(?:self ?employed|freelance|independent|confidential|undisclosed) (?:contractor|consultant|client"
    r"|employer|freelancer?)|(?:various|multiple|several)(?: \w+){0,3}|company name .*"
    r"|private (?:famil(?:y|ies)|households?|clients?|practice|residence)|high school)"
)


def make_organization_key(name: str) -> str | None:
    """Return a key that is equal for "Acme Ltd." and "ACME", or None for a placeholder such as "Various"."""
    key = normalize_organization_name(name)
    return key if key and not _PLACEHOLDER.fullmatch(key) else None


def normalize_organization_name(name: str) -> str:
    """Return the folded words of `name`, without its legal form and any remark in brackets."""
    text = re.sub(r"(?<=\S) ?\([^()]*\)", " ", fold_for_search(name).casefold())
    text = re.sub(r"\b([^\W\d_])\.", r"\1", text).replace("&", " and ")
    words = " ".join(_ABBREVIATIONS.get(word, word) for word in re.findall(r"[^\W_]+", text))
    return _LEGAL_FORMS.sub("", words.removeprefix("the ")[:_MAX_KEY_CHARS])
