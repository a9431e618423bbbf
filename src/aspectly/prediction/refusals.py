"""Recognise an answer that opens by saying that there is nothing to tell."""

import re

_CLAUSE = re.compile(
    r"(?:\W*(?:so far|honestly)\b)*\W*(?:n\.a|[^.,;:!?\n]*?)(?=[.,;:!?\n]|-\s|\s\u2013|$|"
    r"\s(?:and|because|but|(?:al)?though|however|except|other than|apart from|besides)\b)"
)
_PADDING_PHRASES = re.compile(
    r"\b(?:at (?:the|this) \w+|so far|(?:for|as of|right) now|as such|at all|in particular|"
    r"(?:\w+ to|top of) mind|to (?:add|change|date|fix|mention|note|report|say|speak of|suggest))\b"
)
_ON_ITS_OWN = re.compile(r"n\W?a|nil|nope|idk|(?:i )?dont know|(?:i )?(?:cant|cannot) think of \w+")
_NO = set("no not dont havent cant cannot couldnt didnt".split())
_NOTHING = {"nothing", "none"}
_ALWAYS_PADDING = set(
    "i we have there is theres are any anything applicable comment comments honestly idea much "
    "really sure yet".split()
)
# "Nothing major" is no answer, but "Not strong" is one.
_PADDING = _ALWAYS_PADDING | set(
    "a lot can current currently do else find found had here major of or particular particularly "
    "real say significant something specific strong that think to would".split()
)
# What a column asks for, by its column_polarity.
_ASKED_FOR = {
    -1: set(
        "dislike dislikes disliked complain complaint complaints negative negatives cons downside "
        "downsides drawback drawbacks disadvantage disadvantages issue issues problem problems "
        "improve".split()
    ),
    1: set("like likes liked positive positives pros".split()),
}
_LONGEST_OPENING = 200


def _is_refusal(clause: str, column_polarity: int) -> bool:
    clause = re.sub(r"\b(?:dont|do not) like\b", "dislike", clause.replace("'", ""))
    clause = " ".join(re.findall(r"\w+", _PADDING_PHRASES.sub(" ", clause)))
    if _ON_ITS_OWN.fullmatch(clause) or (column_polarity < 0 and clause in ("all good", "so good")):
        return True
    head, *subject = re.split(r" (?:about|with) ", clause, maxsplit=1)
    words = set(head.split())
    # "No issues with the battery" says nothing among dislikes, but is praise among likes.
    asked = _ASKED_FOR[column_polarity] if subject else _ASKED_FOR[-1] | _ASKED_FOR[1]
    padding = _PADDING if words & (asked | _NOTHING | {"think"}) else _ALWAYS_PADDING
    is_denial = bool(words & (_NO | _NOTHING)) and words <= _NO | _NOTHING | asked | padding
    return is_denial and (subject in ([], ["it"]) or bool(words & asked))


def end_of_refusal(masked: str, column_polarity: int) -> int:
    """Where an opening such as "Nothing to dislike" ends, or 0 if there is none."""
    # Unlike `lower`, this keeps the offsets.
    opening = masked[:_LONGEST_OPENING].encode(errors="replace").lower().decode()
    clause = _CLAUSE.match(opening)
    return clause.end() if clause and _is_refusal(clause[0], column_polarity) else 0
