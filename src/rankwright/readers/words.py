"""These word lists recognise headers and cells in the more common languages.

A layout is found from the table's structure. Words only settle what structure cannot, such as which
of two columns holds the winner. If no word is known, the reader asks the user.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_LETTERS = "abcdefgh"
_FIRST_UNSPACED_CHARACTER = "\u2e80"  # Chinese and Japanese put no space between words


@lru_cache(maxsize=20_000)
def tokens(text: str) -> tuple[str, ...]:
    """Split a text into words and numbers without case or accents: "Équipe1" is ("equipe", "1")."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:300])
    letters = unicodedata.normalize("NFKD", parted.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return tuple(re.findall(r"[^\W\d_]+|\d+", plain))


class Words:
    """This is a list of words with one meaning, with the most reliable ones first."""

    def __init__(self, *lines: str) -> None:
        self.spelled = " ".join(lines).split()
        self.plain = dict.fromkeys("".join(tokens(word)) for word in self.spelled)
        self._unspaced = [word for word in self.plain if word >= _FIRST_UNSPACED_CHARACTER]

    def __or__(self, other: "Words") -> "Words":
        return _joined(self, other)

    def match(self, text: str) -> bool:
        """Return whether the whole text is one of the words, ignoring spaces and punctuation."""
        return "".join(tokens(text)) in self.plain

    def occur_in(self, text: str) -> bool:
        """Return whether the text is one of the words or contains one."""
        if self.match(text) or any(token in self.plain for token in tokens(text)):
            return True
        return any(word in token for token in tokens(text) for word in self._unspaced)


@lru_cache(maxsize=100)
def _joined(some: Words, others: Words) -> Words:
    return Words(*some.spelled, *others.spelled)


# What a column holds

RESPONDENT = Words(
    "respondent respondentid responseid participant participantid subject subjectid user userid",
    "person personid judge voter rater assessor farmer",
    "respid resp judgeid voterid raterid annotator annotatorid worker workerid evaluator panelist",
    "panellist panelistid observer sysrespnum caseid taster individual",
    "répondant répondantid juge befragter befragte",
    "teilnehmer proband encuestado participante juez rispondente partecipante respondente",
    "deelnemer респондент 回答者 受访者",
    "id instanceid key",
)
RANKING = Words(
    "ranking rankingid task taskid set trial round race ballot ballotid aufgabe tâche tarea tarefa"
)
TASK = RANKING | Words(
    "block question ques scenario situation screen card chid choiceset obs match game bloc frage",
    "runde pregunta ronda domanda taak",
)
ITEM = Words(
    "item itemname itemid items alternative option object product variety candidate label choice",
    "produkt produit producto prodotto produto objekt objet objeto élément elemento alternativa",
    "opción opzione opção optie kandidat candidat candidato",
)
LABEL = Words("label name text")
THING = ITEM | Words(
    "alt name team player model system brand concept sample design feature statement attribute",
    "issue message idea image photo picture video logo stimulus variant version proposal project",
    "generator driver horse athlete competitor contestant fighter",
    "wine song mode shown offered équipe joueur nom marque mannschaft spieler marke equipo jugador",
    "nombre marca squadra giocatore nome",
)
RANK = Words(
    "rank ranks place rang platz classement rango puesto plaats ранг 順位 排名",
    "position ranking order posición posizione posição",
)
PROMPT = Words("promptid prompt instructionid instruction queryid query")
QUESTION = Words("questionid qid question")
BUY = Words("buy purchase kaufen acheter achèteriez comprar compraría comprare kopen")
COUNT = Words("count frequency freq")
WEIGHT = Words("weight weights wt surveyweight") | COUNT
KEY = Words("id key code no nr number record")
ANSWER = Words(
    "choice chosen selected selection picked pick winner preferred best worst verdict result",
    "outcome answer response decision",
)
AVAILABLE = Words("available availability avail av offered shown instock verfügbar disponible")
UNAVAILABLE = Words(
    "unavailable notavailable unavail notoffered notshown soldout outofstock indisponible"
)
SCORE = Words(
    "score scores goals points pts runs sets games votes tore punkte buts goles puntos gol golos",
    "gols reti punti pontos doelpunten punten mål bramki голы очки 得点 得分",
)
BALLOT = Words("ballot ballots precinct cvr castvoterecord stimmzettel wahlbezirk papeleta")
DISPLAY_ORDER = Words("shown displayed display presented randomised randomized offered")
PRICE = Words("price cost fare fee preis prix precio prezzo preço prijs pris cena цена 価格 价格")
OPT_OUT = Words(
    "none noneofthese noneofthem noneoftheabove noneoption nochoice nobuy nopurchase optout",
    "outside outsidegood neither neitherofthese iwouldntchooseanyofthese",
    "noneiwouldntchooseanyofthese keine keins keinesdavon aucun aucune ninguno ninguna nessuno",
)
SUMMARY = Words("total totals sum mean average median grandtotal overall")
# Such a header is seldom an item, though "rank these: price, weight, age" happens.
NO_ITEM = (RESPONDENT | WEIGHT | SUMMARY | BALLOT) | Words(
    "n no nr number row record index serial batch tabulator ward district age years year month day",
    "week wave date time timestamp duration minutes seconds progress status finished consent check",
    "gender sex household children income region zip group version ranking score rating remade",
    "comment comments note notes remarks feedback email name other text alter edad età idade",
    "geschlecht sexe sexo kommentar bemerkung bemerkungen commentaire commentaires remarques",
    "comentario comentarios observaciones choice chosen favourite favorite winner",
)

# Which item or side is the good one

WINNER = Words(
    "winner winners winning won win wins victor better preferred gewinner sieger sieg siege",
    "gagnant gagnante vainqueur ganador ganadora vencedor vincitore vincente winnaar vinnare",
    "vinder vinner voittaja zwycięzca vítěz kazanan победитель 勝者 胜者 승자",
)
LOSER = Words(
    "loser losers losing lost loss worse rejected defeated beaten verlierer perdant perdante",
    "eliminated discarded unchosen unselected",
    "vaincu perdedor perdedora perdente sconfitto verliezer förlorare taber taper häviäjä",
    "przegrany poražený kaybeden проигравший 敗者 败者 패자",
)
CHOSEN = WINNER | Words(
    "chosen choice chose selected selection picked pick preference vote bought purchased gewählt",
    "ausgewählt wahl auswahl choisi choisie choix retenu elegido elegida elección seleccionado",
    "scelto scelta escolhido escolha gekozen keuze vald valgt wybór wybrany выбор выбран 選択 选择",
)
OUTCOME = Words(
    "result outcome verdict decision ftr ergebnis résultat resultado risultato uitslag wynik",
    "результат 結果 结果",
)
BEST = Words(
    "best most favourite favorite beste bester bestes besten meisten wichtigste wichtigsten",
    "liebsten meilleur meilleure mieux plus mejor más migliore più melhor mais meest bäst bedst",
    "mest paras eniten najlepszy najbardziej лучший лучшее наиболее 最良 最好 ベスト",
)
WORST = Words(
    "worst least schlechteste schlechtester schlechtestes schlechtesten wenigsten unwichtigste",
    "unwichtigsten pire moins peor menos peggiore meno pior slechtste minst sämst værst mindst",
    "huonoin vähiten najgorszy najmniej худший худшее наименее 最悪 最差 ワースト",
    "disliked hated",
)
GOOD_END = BEST | CHOSEN | OUTCOME
FIRST_SIDE = Words(
    "left home white first host links heim weiß gauche domicile blancs izquierda local sinistra",
    "casa esquerda mandante thuis hemma",
)
SECOND_SIDE = Words(
    "right away black second visitor visiting guest road opponent rechts gast auswärts schwarz",
    "gegner droite extérieur visiteur noirs derecha visitante destra ospite trasferta direita fora",
    "uit borta",
)

# What a cell says

DRAW = Words(
    "tie tied ties draw drawn draws equal same both bothbad bothgood neither nopreference",
    "unentschieden remis gleich nul égalité empate pareggio gelijk gelijkspel oavgjort ничья",
    "引き分け 平局",
)
DRAWN_GAME = Words("draw drawn tie tied")
YES = Words("yes y true t x ja oui sí sim wahr vrai verdadero vero tak да はい 是")
NO = Words("no n false f nein non não nee nej falsch faux falso nie нет いいえ 否")
NEGATION = Words("not un nicht non pas no não niet")
BETTER = Words("better besser meilleur meilleure mieux mejor melhor migliore beter")
WORSE = Words("worse schlechter pire moinsbon moinsbien peor pior peggiore slechter")
LOCAL = Words("local locale lokal check control own usual témoin testigo vs versus")
UNDERVOTE = Words("undervote undervoted undervotes skipped")
OVERVOTE = Words("overvote overvoted overvotes")


_WOULD = Words("would will würden würde achèteriez compraría")


def names_bad_end(header: str) -> bool:
    """Return whether a header refers to the worst, the loser, or what was "not chosen"."""
    words = tokens(header)
    is_denied = any(
        NEGATION.match(word) and word != "un" and CHOSEN.match(following)  # "un choix" is a choice
        for word, following in pairwise(words)
    )
    return is_denied or (WORST | LOSER).occur_in(header)


def is_sawtooth_none(header: str) -> bool:
    """Return whether a header such as CBC_Random1_none is Sawtooth's "would you buy it?"."""
    return bool(re.search(r"(?i)(?:random|fixed)\d+_none$", header))


def asks_would_buy(header: str) -> bool:
    """Return whether a header such as `would_buy_2` asks if the pick would really be bought."""
    words = tokens(header)
    is_asked = BUY.occur_in(header) and _WOULD.occur_in(header) and not NEGATION.occur_in(header)
    return is_asked or is_sawtooth_none(header) or {"dual", "response"} <= set(words)


class Slot(NamedTuple):
    """This is a text with a position in it, such as "model_b".

    Attributes:
        stem: The other words, here ("model",).
        marker: The word that gives the position, here "b".
        position: The position as a number, here 2.
    """

    stem: tuple[str, ...]
    marker: str
    position: int


def slot_of(text: str) -> Slot | None:
    """Return the position in a text's last number or letter, or else by a word like "left"."""
    words = tokens(text)
    for position_of in (_counted_position, _side_position):
        for index in reversed(range(len(words))):
            position = position_of(words[index])
            if position is not None:
                return Slot(words[:index] + words[index + 1 :], words[index], position)
    return None


def _counted_position(word: str) -> int | None:
    if word.isdecimal() and len(word) < 3:
        return int(word)
    return _LETTERS.index(word) + 1 if len(word) == 1 and word in _LETTERS else None


def _side_position(word: str) -> int | None:
    if FIRST_SIDE.match(word):
        return 1
    return 2 if SECOND_SIDE.match(word) else None
