"""The move for when the model gives none: instant, legal, and true to what the seat knows."""

import random
from dataclasses import dataclass

from .checks import shorten
from .game import ABSTAIN, PASS, Answer, Choice, Language, Question, Situation, Talk


@dataclass(frozen=True)
class StockLines:
    plain: str
    last_words: str
    pack: str
    seer: str
    wolf_found: str
    cleared: str


STOCK: dict[Language, StockLines] = {
    "en": StockLines(
        plain="I am with the village. I will weigh each claim against the ballots before I vote.",
        last_words="I was with the village. Look hard at who wanted me gone.",
        pack="Let us kill {} tonight.",
        seer="I am the seer.",
        wolf_found="{} is a werewolf.",
        cleared="{} is not a werewolf.",
    ),
    "zh": StockLines(
        plain="我是好人。我会对照大家的发言和票型再投票。",
        last_words="我是好人。请大家留意是谁想让我出局。",
        pack="今晚刀{}。",
        seer="我是预言家。",
        wolf_found="{}是狼人。",
        cleared="{}是好人。",
    ),
}


def fallback(situation: Situation, question: Question) -> Answer:
    if isinstance(question, Talk):
        return Answer(shorten(stock_speech(situation, question), question), is_fallback=True)
    options = sensible_options(situation, question) or question.options
    return Answer(random.choice(options), is_fallback=True)


def stock_speech(situation: Situation, talk: Talk) -> str:
    lines = STOCK[situation.language]
    if talk.may_pass:
        return ""
    if talk.floor == "pack":
        return lines.pack.format(random.choice(strangers(situation) or situation.living))
    if situation.role == "seer" and situation.visions:
        # Wolves first, in case the limit cuts the list.
        checks = sorted(situation.visions.items(), key=lambda check: not check[1])
        told = [(lines.wolf_found if wolf else lines.cleared).format(n) for n, wolf in checks]
        return " ".join([lines.seer, *told])
    return lines.last_words if talk.floor == "last_words" else lines.plain


def sensible_options(situation: Situation, choice: Choice) -> list[str]:
    options = [option for option in choice.options if option not in (PASS, ABSTAIN)]
    visions = situation.visions
    match choice.power:
        case "potion":
            # Poison thrown blindly hits the village more often than the pack.
            saves = [option for option in options if option.startswith("save ")]
            return saves or [option for option in choice.options if option == PASS]
        case "protect":
            return options
        case "shoot":
            return [option for option in choice.options if option == PASS]
        case "peek":
            return [name for name in options if name not in visions]
        case "vote" | "kill":
            wolves = [name for name in options if visions.get(name)]
            friends = {situation.name, *situation.teammates, *visions}
            return wolves or [name for name in options if name not in friends]


def strangers(situation: Situation) -> list[str]:
    return [name for name in situation.living if name not in (situation.name, *situation.teammates)]
