"""The titles that precede a person's name, in lower case and without a full stop."""

HONORIFICS = ("mr", "mrs", "ms", "miss", "mx", "dr", "prof", "sir", "dame", "herr", "frau", "mme")
HONORIFIC_PATTERN = f"(?:{'|'.join(HONORIFICS)})"
