"""Words that occur in any requirement of an ad, and so do not say what it asks for."""

GENERIC_REQUIREMENT_WORDS = (
    "you have experience experienced knowledge skills proficiency proficient familiarity familiar "
    "understanding prior previous strong excellent years least minimum"
)
GENERIC_QUALIFICATION_WORDS = (
    "license licensed licensure certificate certification certified credential registration registered card "
    "ticket designation accreditation accredited qualification qualified rating approval permit degree "
    "current currently valid active unrestricted unencumbered clean full good standing state must hold have "
    "required preferred minimum least both related relevant similar field discipline equivalent higher above"
)
"""The words of a credential's or a degree's name that do not tell it from another."""
