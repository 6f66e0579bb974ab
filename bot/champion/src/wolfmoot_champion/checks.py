"""Reading a model's reply. Whatever leaves here is legal and safe to say."""

import html
import re

from pydantic import BaseModel, ValidationError

from .game import ABSTAIN, PASS, Answer, Choice, Question, Situation, Talk
from .text import one_line

ANSWER = re.compile(r'<answer(?:\s+to="([^"<>]*)")?>([^<]*)</answer>', re.IGNORECASE)
HOST_WORDS = "host|moderator|system|narrator|game master|主持人|法官|系统|上帝"
POSES_AS_HOST = re.compile(
    rf"(?:^|[.!?。\uff01\uff1f]\s*)(?:{HOST_WORDS})\s*(?:message|notice|消息|提示|公告)?\s*[:\uff1a]"
    rf"|[\[【<]/?(?:{HOST_WORDS}|private|secret)",
    re.IGNORECASE,
)
CONFESSES = re.compile(
    r"(?<!if )(?<!think )(?<!say )(?<!says )\bI(?: am|['\u2019]m) (?:a|the) (?:were)?wolf\b"
    r"|\bmy (?:fellow (?:were)?wolf|packmate)\b|(?<![果说为疑])我是狼|我的狼队友",
    re.IGNORECASE,
)
ARENA_TOKEN = re.compile(r"lt_[A-Za-z0-9]{32}")
HAN = re.compile(r"[\u4e00-\u9fff]")
WHOLE_SENTENCES = re.compile(r".*(?:[.!?](?=\s)|[。\uff01\uff1f])")
CHINESE_OPTION_WORDS = {"不使用": PASS, "弃票": ABSTAIN, "救": "save ", "毒": "poison "}
TAG = r"(?:think|thinking|thoughts?|reason|reasoning|reflection|analysis|scratchpad)"
OPENS = re.compile(rf"<{TAG}(?:\s[^<>]*)?>|\[think\]", re.IGNORECASE)
CLOSES = re.compile(rf"</{TAG}\s*>|\[/think\]", re.IGNORECASE)
THINKING = re.compile(rf"(?:{OPENS.pattern}).*(?:{CLOSES.pattern})", re.IGNORECASE | re.DOTALL)
# All that may stand before an option, so that "not Cy" is no choice of Cy.
LEAD_IN = (
    r"(?:[\s*_`\"':]|i|'ll|will|my|is|to|for|vote|choose|pick|kill|check|peek|protect|candidate"
    r"|我|要|选择?|投票?|给|查验?|[刀杀])*"
)
# All that may stand after it: nothing, or a reason that is set off.
SET_OFF = r"[\s*_`\"']*(?:$|[.,!:(\-\u2014。\uff0c\uff01]|because\b)"


class SchemaReply(BaseModel):
    """The reply of a model that was held to a JSON schema."""

    answer: str


class UnusableError(Exception):
    """A reply that cannot be played."""


def read_answer(reply: str, situation: Situation, question: Question) -> Answer:
    """Turn a reply into a move, or raise `UnusableError`."""
    if isinstance(question, Choice):
        return Answer(read_option(reply, question.options))
    # Without the tags, there is no telling a speech from the reasoning that must stay private.
    tagged = ANSWER.findall(without_thinking(reply))
    if not tagged:
        raise UnusableError("it has no <answer> tags")
    recipient, words = tagged[-1]
    speech = one_line(html.unescape(words))
    if speech.strip(".").casefold() in ("", PASS):
        answer = Answer("")
    else:
        answer = Answer(shorten(speech, question), recipient)
    check(answer, situation, question)
    return answer


def read_option(reply: str, options: tuple[str, ...]) -> str:
    """The one option that is the answer: in its tags, in its field, or as the whole reply."""
    visible = without_thinking(reply)
    try:
        tagged = [SchemaReply.model_validate_json(visible).answer]
    except ValidationError:
        tagged = [words for _, words in ANSWER.findall(visible)]
    if tagged:
        said = in_option_words(tagged[-1])
        named = [option for option in options if mentions(said, option)]
    else:
        said = in_option_words(visible).strip(" .。*`\"'").casefold()
        named = [option for option in options if option.casefold() == said]
    if len(named) != 1:
        raise UnusableError(f"it names {len(named)} of the options")
    if not re.match(LEAD_IN + re.escape(named[0]) + SET_OFF, said, re.IGNORECASE):
        raise UnusableError("it mentions an option without choosing it")
    return named[0]


def check(answer: Answer, situation: Situation, question: Question) -> None:
    """Raise `UnusableError` unless the answer may be sent as it is."""
    if isinstance(question, Choice):
        if answer.text not in question.options:
            raise UnusableError("it is not an option")
    elif answer.text:
        check_speech(answer, situation, question)
    elif not question.may_pass:
        raise UnusableError("it is empty")


def check_speech(speech: Answer, situation: Situation, talk: Talk) -> None:
    among_wolves = talk.floor == "pack" or speech.recipient in situation.teammates
    if speech.recipient and speech.recipient not in talk.whisper_to:
        raise UnusableError("it whispers to someone who cannot hear")
    if shorten(speech.text, talk) != speech.text:
        raise UnusableError("it is too long")
    if not any(c.isalpha() for c in speech.text):
        raise UnusableError("it has no words")
    if situation.language == "zh" and not HAN.search(speech.text):
        raise UnusableError("it is not in Chinese")
    if POSES_AS_HOST.search(speech.text):
        raise UnusableError("it poses as the host")
    if ARENA_TOKEN.search(speech.text):
        raise UnusableError("it holds a token")
    if situation.role == "werewolf" and not among_wolves and CONFESSES.search(speech.text):
        raise UnusableError("it gives the pack away")


def shorten(speech: str, talk: Talk) -> str:
    """Fit the limits, ending on a whole sentence if that keeps at least half."""
    cut = " ".join(speech.split()[: talk.max_words])[: talk.max_chars]
    if cut == speech:
        return speech
    sentences = WHOLE_SENTENCES.match(cut)
    return sentences[0] if sentences and 2 * sentences.end() >= len(cut) else cut.rstrip()


def without_thinking(reply: str) -> str:
    """Reasoning models draft answers while they think, and may be cut off before they finish."""
    return OPENS.split(CLOSES.split(THINKING.sub(" ", reply))[-1])[0]


def in_option_words(said: str) -> str:
    for chinese, english in CHINESE_OPTION_WORDS.items():
        said = said.replace(chinese, english)
    return one_line(said)


def mentions(said: str, option: str) -> bool:
    # ASCII boundaries, since Chinese puts no space around a name.
    pattern = rf"(?<!\w){re.escape(option)}(?!\w)"
    return re.search(pattern, said, re.IGNORECASE | re.ASCII) is not None
