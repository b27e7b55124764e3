"""The wordings in which a CV gives contact details, sex, age, family and nationality."""

import re
from functools import cache

from talentgraph.nlp.parsing.dates import DAY, MONTH
from talentgraph.nlp.parsing.locations import POSTCODE, REGION, TOWN
from talentgraph.text.contacts import EMAIL, PHONE_LABEL

_NATIONALITY = (
    "(?:Afghan|Albanian|Algerian|American|Argentin(?:e|ian)|Armenian|Australian|Austrian|Bangladeshi"
    "|Belarusian|Belgian|Bosnian|Brazilian|British|Bulgarian|Canadian|Chilean|Chinese|Colombian|Croatian"
    "|Cuban|Czech|Danish|Dutch|Egyptian|Emirati|English|Estonian|Ethiopian|Filipin[oa]|Finnish|French"
    "|Georgian|German|Ghanaian|Greek|Hungarian|Icelandic|Indian|Indonesian|Iranian|Iraqi|Irish|Israeli"
    "|Italian|Jamaican|Japanese|Jordanian|Kenyan|(?:South )?Korean|Latvian|Lebanese|Lithuanian|Malaysian"
    "|Mexican|Moroccan|Nepal(?:i|ese)|Nigerian|Norwegian|Pakistani|Peruvian|Polish|Portuguese|Romanian"
    "|Russian|Saudi|Scottish|Serbian|Singaporean|Slovak|Slovenian|Somali|South African|Spanish|Sri Lankan"
    r"|Swedish|Swiss|Syrian|Taiwanese|Thai|Tunisian|Turkish|Ukrainian|Venezuelan|Vietnamese|Welsh"
    r"|U\.?S\.?|UK|EU)"
)
_NATIONALITIES = rf"{_NATIONALITY}(?:(?:, | and | & | ?/ ?|-){_NATIONALITY}){{0,2}}"
_SEX = r"(?:(?:fe)?male|(?:wo)?man|non-?binary|transgender)"
_FAMILY = r"(?:(?:un)?married|single|divorced|widowed|separated)"
_SMALL_NUMBER = r"(?:\d|no|one|two|three|four|five)"
_CHILDREN = rf"{_SMALL_NUMBER} (?:young )?(?:child(?:ren)?|kids?|sons?|daughters?|boys?|girls?)"
_BIRTHDAY = (
    r"(?:\d{1,4}[./-]\d\d?[./-]\d{2,4}"
    rf"|(?:(?:{DAY}[ -](?:of )?)?{MONTH}\.?,?[ -](?:{DAY},? )?)?\d{{4}})"
)
_AGE = r"\d\d[- ](?:(?:years?|yrs?)[- ](?:old|of age)|y/?o\b)"
_PLACE = rf"(?-i:{TOWN}(?:, {REGION})?)"
_TRAITS = (
    rf"(?:(?:,| and)? (?:{_FAMILY}|{_NATIONALITY}(?! (?:teach|speak|transl|tutor|cit|nat))|{_SEX})\b){{0,3}}"
)

_COLON = r"[*_]{0,2}[ \t]{0,20}(?::|\t| [-–—|] )[*_]{0,2}\s{0,20}"
_FIELD_START = r"(?:(?<![^\n|•·;(\t*])|(?<=[-|•·;,.\n *\d] ))"
FIELD_END = r"(?= *(?:$|[\t\r\n|•·;,.)\0]| [-–]))"
_NEXT_LABEL = r"[,.]? (?:(?:date|place) of |marital |phone |e-?mail |[a-z]+ (?=skills))?[a-z-]+:"
_FULL_STOP = r"(?<!\b[A-Z])(?<!\b\d)(?<!\b\d\d)(?<!St)(?<!Apt)(?<!M[rs])(?<!Mrs)(?<!Dr)\. "
_VALUE = rf"(?![a-z]+:)(?:(?!{_NEXT_LABEL}|{_FULL_STOP}|  )[^\n|•·;\t]){{0,100}}"
_LABEL = (
    r"(?:(?:full |first |last |family |given |maiden |(?:father|mother|spouse|husband)['’]?s? )?name"
    r"|surname|sex|gender|pronouns|age|(?:date|place|year|country) of birth|birth ?(?:date|day|place|year)?"
    r"|d\.?o\.?b\.?|born|nationalit(?:y|ies)|citizenships?|(?:marital|civil|family) status|religion"
    r"|ethnicity|race|(?:country of )?origin|passport(?: no\.?| number)?|depend[ae]nts|salutation"
    r"|visa(?: status)?|(?:home |postal |permanent |current )?address|location|residence)"
)

_CHANNEL = (
    r"(?:e-?mail(?: address| id)?|mail|skype|telegram|linkedin|github|gitlab|twitter|instagram"
    rf"|{PHONE_LABEL}(?: number| no)?"
    r"|web(?:site)?|homepage|portfolio|blog|url)"
)
_TOP_LEVEL_DOMAIN = r"(?:com|org|net|io|dev|me|co|ai|uk|de|example)"
_DOMAIN = (
    rf"(?!(?:asp|vb|ado)\.net|socket\.io|salesforce\.com)(?:[a-z\d-]{{1,40}}\.){{1,3}}{_TOP_LEVEL_DOMAIN}\b"
)
PHONE_PLACEHOLDER = "\x01"
"""Replaces each character of a phone number in the text that `compile_detail_pattern` is applied to."""
_CONTACT = (
    rf"(?:mailto:)?{EMAIL.pattern}|@\w{{2,30}}(?= *(?:$|[\r\n|•·,]))|{PHONE_PLACEHOLDER}+"
    rf"|(?:https?://|www\.|{_DOMAIN}/)[^\s|<>]{{1,500}}(?<![.,;)])|\[(?:email|phone|url)\]"
)
_STREET = (
    r"(?:(?:Flat|Apt\.?|Unit) \w{1,4}, )?(?!(?:19|20)\d\d (?:\w+ ){2,3}St\b)\d{1,5}[A-Za-z]? "
    r"(?:[A-Z][\w.']{0,20} ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Way|Close"
    r"|Court|Place|Terrace|Crescent|Gardens)\b\.?(?:,? (?:Apt\.?|Suite|Unit|#) ?\w{1,4})?"
    rf"(?:, {TOWN})?(?:,? {REGION})?(?:,? {POSTCODE})?"
)
_I_AM = r"(?:(?<=\bI am )|(?<=\bI['’]m )|(?<=\bhe is )|(?<=\bshe is ))"
_I_AM_A = r"(?:(?<=\bI am a )|(?<=\bI['’]m a )|(?<=\bas a )|(?<=he is a ))"

_STATEMENTS = (
    # Contact details.
    rf"(?:{_CHANNEL}\.?(?:{_COLON}| )|[etmpw][:.] ?)?(?:{_CONTACT})(?: \((?:mobile|cell|home|work)\))?",
    rf"{_CHANNEL}\.?{_COLON}(?-i:[a-z\d/@][\w./-]{{2,60}})(?= *(?:$|[\r\n|•·]))",
    rf"(?-i:{_STREET})",
    # A label and its value.
    rf"(?:nationality|citizenship)(?:{_COLON}|\s{{1,20}}(?:is )?)(?:dual )?{_NATIONALITIES}{FIELD_END}",
    rf"(?:{_FIELD_START}|(?=nationality|citizenship|gender|marital|date of|sex|dob"
    rf"|age)){_LABEL}{_COLON}{_VALUE}",
    rf"{_FIELD_START}(?:(?:sex|gender)\s{{1,20}}{_SEX}|age\s{{1,20}}\d\d\b(?![-+ ]+(?:to|\d)))",
    rf"(?:marital|civil) status\s{{1,20}}{_FAMILY}|children: ?(?:{_SMALL_NUMBER}|none)\b",
    # Birth and age.
    rf"(?:date of birth|birth ?date|d\.?o\.?b\.?|b\.(?= 19)|born(?: on| in)?)\s{{1,20}}{_BIRTHDAY}"
    rf"(?: in {_PLACE})?",
    rf"born(?: and raised)? in {_PLACE}(?:,? (?:in|on) {_BIRTHDAY})?",
    rf"(?:{_AGE}(?!s)|aged? \d\d{FIELD_END}){_TRAITS}",
    # Nationality, sex and family in prose.
    rf"(?:dual |naturali[sz]ed )?{_NATIONALITIES}(?:[- ]born\b| (?:citizen(?:ship)?|nationality|by birth"
    rf"|passport(?: holder)?|origin|descent|work permit|{_SEX})\b| national\b(?! (?:team|bank|curriculum"
    r"|(?-i:[A-Z]))))",
    rf"(?:citizen|national|native) of (?:the )?{_PLACE}",
    rf"{_I_AM}(?:{_NATIONALITIES}|{_SEX}|{_FAMILY}|\d\d){_TRAITS}(?:{FIELD_END}|(?= and\b| with\b))",
    rf"{_I_AM_A}(?:{_SEX}|{_FAMILY}(?= {_SEX})|{_NATIONALITY}(?! (?:teach|speak|transl|tutor|interp|lang|and"
    rf"|cit|nat|pass)))\b{_TRAITS}",
    rf"{_I_AM}(?:originally )?from {_PLACE}|(?<=\d, )from {_PLACE}(?=\.)",
    rf"{_FAMILY}(?:,| with| and have) {_CHILDREN}",
    rf"(?:{_FAMILY} |proud )?(?:mother|father|mum|mom|dad|parent) of (?:{_CHILDREN}|{_SMALL_NUMBER})\b",
    r"(?:s?he|they) ?/ ?(?:him|her|them|they)(?: ?/ ?(?:his|hers|theirs))?\b|(?-i:Mrs?|Mx)\b\.?",
    # The headings that such details stand under.
    r"(?<!(?s:.){4})(?:curriculum vitae|r[eé]sum[eé]|cv)(?: of\b| for\b|(?=[* ]*[\r\n:|–—-]))",
    r"(?:(?<![^\n])|(?<=# )|(?<=\*\*))(?:personal (?:details|information|data)"
    r"|contact(?: details| information| info| me)?)(?=[*: \r]*(?:\n|$))",
)


@cache
def compile_detail_pattern() -> re.Pattern[str]:
    """Match a detail by its label or its wording. Compiling takes 0.1 s, which an ad does not need."""
    return re.compile(rf"(?<![\w@./-])(?=\S)(?:{'|'.join(_STATEMENTS)})", re.IGNORECASE)


UNLABELLED = re.compile(
    rf"{_SEX}|{_FAMILY}|{_CHILDREN}|\d\d(?: years)?|{_BIRTHDAY}(?<=[./ -]\d{{4}})|\d{{3}}-\d{{4}}|[MF]|Ms"
    rf"|Miss|{_NATIONALITIES}|{_CHANNEL}|(?-i:{_DOMAIN})",
    re.IGNORECASE,
)
"""A field that is a detail if other details surround it."""

UNAMBIGUOUS = re.compile(rf"{_SEX}|{_FAMILY}(?<!single)|(?-i:{_DOMAIN})", re.IGNORECASE)
"""A field that is a detail even alone on its line."""

UNAMBIGUOUS_IN_HEADER = re.compile(rf"{UNAMBIGUOUS.pattern}|single|[1-7]\d", re.IGNORECASE)
