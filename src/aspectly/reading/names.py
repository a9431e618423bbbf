"""What a column's name says about it. The patterns match a `plain_name`.

They know English, German, French, Spanish, Portuguese, Italian and Dutch.
"""

import re
import unicodedata

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_a-zA-Z]+")
_OF = "de|del|de la|do|da|du|della|di|der|des|van|van de|de l|dell"
_LONGEST_NAME = 40

_ENGLISH_TEXT = (
    "text|review|comment|body|content|feedback|answer|response|verbatim|message|sentence|"
    "transcript|tweet"
)
_OTHER_TEXT = (
    "(?:kunden)?(?:bewertung|rezension)(?:en|stext)?|kommentare?|freitext|inhalt|anmerkung(?:en)?|"
    "(?:kunden)?meinung|kunden(?:kommentar|feedback)|erfahrungsbericht|ruckmeldung|"
    "avis|commentaire|texte|contenu|remarque|temoignage|"
    "texto|comentario|resena|opinion(?:es)?|contenido|observaciones|"
    "avaliacao|avaliacoes|opiniao|conteudo|resenha|depoimento|observacoes|"
    "testo|recension[ei]|comment[oi]|opinion[ei]|contenuto|"
    "(?:review)?tekst|recensie|beoordeling(?:en)?|opmerking(?:en)?|commentaar|toelichting|inhoud|"
    "(?:klant)?ervaring|klant(?:reactie|beoordeling)"
)
_TEXT_WORD = f"(?:{_ENGLISH_TEXT}|{_OTHER_TEXT})s?"
_WRITER = "customer|user|guest|passenger|client|cliente|kunden|klant|usuario|utente"
_YOUR = "(?:votre|vos|ihre?|deine?|su|sus|tu|seu|sua|il tuo|la tua|uw|jouw|je) "
_TEXT = re.compile(
    rf"(?!no )(?:[a-z]+ ){{0,2}}(?:{_ENGLISH_TEXT})s?"
    rf"|(?:{_YOUR})?{_TEXT_WORD}(?: (?:(?:{_OF}) )?(?:{_TEXT_WORD}|{_WRITER}))?"
)
_USUAL_TEXT = re.compile(
    rf"(?:{_YOUR})?"
    rf"(?:(?:{_WRITER}|verified|full|free|open|original|raw|{_TEXT_WORD})s? )*{_TEXT_WORD}"
    rf"(?: (?:(?:{_OF}) )?(?:{_TEXT_WORD}|{_WRITER}))?"
)
# A "response" may be a survey's answer, or the seller's reply.
DOUBTFUL_TEXT = re.compile(r"(?:response|answer|message)s?")
REPLY = re.compile(r"\b(?:owner|seller|company|developer|manager|management|brand|reply)\b")
# The first group is there when the name itself says that the title is a review's.
TITLE = re.compile(
    rf"(?=(.*\b(?:review|comment|{_OTHER_TEXT}))?)(?:{_TEXT_WORD} )?"
    r"(?:title|headline|summary|titel|u(?:e)?berschrift|titre|titulo|titolo)"
    rf"(?: (?:(?:{_OF}) )?{_TEXT_WORD})?"
)
ID = re.compile(
    r"(?:(?:review|response|respondent|comment|feedback|ticket|row|bewertung)s? ?)?u?u?id"
    rf"|(?:id|identifiant|identificador|identificativo|kennung)"
    rf"(?: (?:(?:{_OF}) )?(?:{_OTHER_TEXT}))?"
)


def _side(words: str, questions: str) -> re.Pattern[str]:
    part = f"(?:{_TEXT_WORD}|value|points?|puntos|pontos|punti|punten|aspects?|aspectos|aspetti)"
    return re.compile(rf"(?:{part} ){{0,2}}(?:{words})(?: {part}){{0,2}}|{questions}")


LIKES = _side(
    "pros?|positives?|liked?|likes|love|advantages|strengths|vorteile|positiv|avantages|positifs?|"
    "forts|ventajas|positivos?|vantagens|vantaggi|positivi|pregi|voordelen|pluspunten|positief|"
    "lo mejor|fortes|di forza|sterke|starken",
    "what (?:do|did) you like(?! least| the least)(?!.* dislike).*|"
    "(?:ce que j ai|ce que vous avez|qu avez vous)(?: le plus)? (?:aime|apprecie)(?!.* moins).*|"
    "was (?:hat|gefallt) (?:ihnen|dir)(?!.* (?:nicht|weniger|wenigsten)) .*(?:gefallen|gut|besten)|"
    "(?:que es )?lo que mas (?:le|te|me) (?:ha )?gust.*|(?:o que|do que)(?: voce)? mais gost.*|"
    "cosa (?:ti|le) e piaciuto(?!.* meno).*|wat (?:vond|vindt?) (?:u|je) goed.*",
)
DISLIKES = _side(
    "cons?|negatives?|disliked?|dislikes|hate|disadvantages|weaknesses|nachteile|negativ|"
    "[ck]ontras?|inconvenients|negatifs?|faibles|desventajas|negativos?|desvantagens|contro|"
    "svantaggi|negativi|difetti|nadelen|minpunten|negatief|"
    "lo peor|debiles|fracos|deboli|zwakke|verbeterpunten|schwachen|a ameliorer|a mejorar",
    "what (?:(?:do|did) you (?:dislike|not like|like (?:the )?least)|(?:don|didn) t you like).*|"
    "(?:ce que|qu avez vous|que n avez vous) .*(?:pas|moins) (?:aime|apprecie).*|"
    "was (?:hat|gefallt) (?:ihnen|dir) .*(?:nicht|weniger|wenigsten).*|"
    "(?:que es )?lo que menos (?:le|te|me) (?:ha )?gust.*|(?:o que|do que)(?: voce)? menos gost.*|"
    "cosa (?:non (?:ti|le) e piaciuto|(?:ti|le) e piaciuto .*meno).*|wat (?:kan|kon)(?: er)? beter",
)

_STARS = (
    "ratings?|stars?|bewertung|sterne(?:bewertung)?|note|notation|etoiles|puntuacion|valoracion|"
    "calificacion|estrellas|nota|avaliacao|classificacao|estrelas|voto|valutazione|stelle|"
    "beoordeling|waardering|(?:rapport)?cijfer|sterren|evaluation|evaluacion|puntaje"
)
_SCORE = f"{_STARS}|score|nps|csat|net promoter score|punteggio|pontuacao|punktzahl|satisfaction"
_OVERALL = "overall|globale?|generale?|geral|complessiv[ao]|gesamt|algemene|totale"
# Words that say who rated, or how, and not what was rated.
_NEUTRAL = (
    rf"(?:(?:{_WRITER}|review|reviewer|author|your|the|given|value|number|num|of|out|to|in|no|"
    rf"{_YOUR.strip()}|aantal|anzahl|nombre|numero|"
    rf"data|attributes|im|label|raw|numeric|q|{_OF}|{_OTHER_TEXT}|{_SCORE})s?|\d+)"
)
_WHOLE = (
    "(?:product|item|app|hotel|restaurant|course|movie|book|business|company|employer|store|visit|"
    "stay|order|purchase|trip|flight|event|experience|produit|producto|produto|prodotto)"
)


def _among_neutral_words(words: str) -> str:
    # Atomic, since a word that matches in two ways would double the work each time it occurs.
    return rf"(?>{_NEUTRAL} )*(?:{words})(?> {_NEUTRAL}\b)*"


_ASKS_RATING = "(?:how (?:would|do|did) you |please )?rate|how (?:satisfied|happy) (?:are|were) you"
_WHOLE_QUESTION = (
    rf"(?:.* )?(?:{_ASKS_RATING})(?: with)?"
    rf"(?: us| (?:your|our|the|this)(?: overall| recent)? (?:{_WHOLE}|satisfaction)"
    r"(?: (?:with|at|to|of)(?! the | our ) .*)?"
    r"| our services?)?(?: overall| today)?(?: (?:on a scale|from|out of|\d).*)?"
)
ANY_RATING = re.compile(
    rf".*\b(?:{_SCORE}|{_OVERALL}|gesamt\w+|eindcijfer|rate|how (?:likely|satisfied|happy))\b.*"
)
# Figures about a review or a product, which the reviewer did not give.
COMPUTED = re.compile(
    r".*\b(?:average|avg|mean|count|helpful\w*|votes|(?:re)?captcha|bot|spam|fraud|sentiment|"
    r"polarity|confidence|toxicity|relevance|predicted|durchschnitt\w*|moyenne|media|promedio|"
    r"gemiddelde?|(?:total|num|number of|no of) (?:ratings|reviews))\b.*"
)
# Names for a rating of the whole, the surest first.
OVERALL_RATINGS = tuple(
    map(
        re.compile,
        (
            _among_neutral_words(rf"(?:{_WHOLE} )?(?:{_OVERALL})(?: {_WHOLE})?")
            + "|gesamt(?:bewertung|note|zufriedenheit)|eindcijfer"
            + rf"|(?=.*\boverall\b)(?:{_WHOLE_QUESTION}|overall how (?:satisfied|would).*)",
            _among_neutral_words(_STARS),
            _among_neutral_words(_SCORE)
            + rf"|.*\b(?:how likely|likelihood)\b.*\brecommend\b.*|{_WHOLE_QUESTION}",
            _among_neutral_words(rf"{_WHOLE} (?:{_SCORE})|(?:{_SCORE}) (?:(?:{_OF}) )?{_WHOLE}"),
        ),
    )
)
NET_PROMOTER = re.compile(r".*\b(?:nps|net promoter)\b.*")
# On a scale to 10, these mark the Net Promoter question.
RECOMMENDING = re.compile(
    r"\b(?:[ert]?nps|ltr|net promoter|(?:rec|racc)[oa]m+[aei]+nd\w*|\w*empfehl\w*|consiglier\w*|"
    r"aan ?(?:te )?(?:bevel|beveel|raden|raadt)\w*)\b"
)

_DATE = (
    r"date|datetime|timestamp|\w*datum|zeitstempel|horodateur|fecha|marca temporal|data|tijdstip|"
    r"zeitpunkt|tijdstempel|informazioni cronologiche"
)
_WRITTEN = (
    r"created|creation|reviewed|submit(?:ted)?|submission|posted|published|recorded|"
    r"publica(?:tion|cion|cao)|pubblicazione|erstellt|bewertet|veroffentlicht|publiee?|"
    r"creee?|publicad[ao]|creado|criado|enviado|pubblicat[ao]|creato|geplaatst|aangemaakt"
)
ANY_DATE = re.compile(
    r"(?!.*\b(?:birth\w*|dob|scraped?|export\w*|crawl\w*|reply|replied|owner|developer|joined|"
    r"geburt\w*|naissance|nacimiento|nascimento|nascita|geboorte\w*)\b).*"
    rf"\b(?:{_DATE}|{_WRITTEN}|time|at|on|month|day|when|monat|mois|mes|mese|maand)\b.*"
)
# Names for the day on which a review was written, the surest first.
REVIEW_DATES = tuple(
    map(
        re.compile,
        (
            rf"(?:(?:review|recorded|response|submission)s? )?(?:{_DATE}|time)"
            rf"|(?:{_WRITTEN}) (?:at|on|date)|at|(?:{_DATE}) (?:(?:{_OF}|of) )?{_TEXT_WORD}",
            rf".*\b(?:{_WRITTEN})\b.*|completion time|end date",
            r"(?!.*\b(?:updated?|modified|edited)\b).*",
        ),
    )
)
SURELY_A_DATE = re.compile(
    rf"\b(?:(?!data\b)(?:{_DATE})|created|submitted|posted|published|month|day)\b"
    r"|ed (?:at|on)$|^(?:start |completion )?time$|^data(?: d[aeio]|$)|^at$"
)


def without_accents(text: str) -> str:
    """The text with "é" as "e", and so on."""
    if text.isascii():
        return text
    return "".join(x for x in unicodedata.normalize("NFKD", text) if not unicodedata.combining(x))


def plain_name(name: str) -> str:
    """A column's name as lower-case words: `reviewText` and `REVIEW_TEXT` give "review text"."""
    return " ".join(_NAME_WORD.findall(without_accents(name[:300]))).lower()


def is_text_name(name: str) -> bool:
    """Whether a cell reads as the name of a column of reviews."""
    is_sentence = name.rstrip().endswith((".", "!"))
    return len(name) < _LONGEST_NAME and not is_sentence and bool(_TEXT.fullmatch(plain_name(name)))


def is_usual_text_name(name: str) -> bool:
    """Stricter: "review_text" passes, and "Great content", which may be a review, does not."""
    return is_text_name(name) and bool(_USUAL_TEXT.fullmatch(plain_name(name)))
