"""The templates: loading, rendering, trying them out and copying them for editing."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from .context import defused, variables
from .errors import ChampionError
from .game import (
    FLOORS,
    POWERS,
    ROLES,
    Answer,
    Ballot,
    Choice,
    Entry,
    Question,
    Role,
    Situation,
    Talk,
)

STOCK = Path(__file__).with_name("templates")


class PromptError(ChampionError):
    """A template that cannot be rendered."""


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    # The legal answers, if it asks for a choice.
    options: tuple[str, ...] = ()


class Prompts:
    """The stock templates, each replaced by the file of the same name in `folder`."""

    def __init__(self, folder: Path | None = None) -> None:
        stock = jinja2.FileSystemLoader(STOCK)
        if folder and not replaces_any(folder, stock.list_templates()):
            raise PromptError(
                f"{folder} replaces no template. Fill a folder with `wolfmoot-champion prompts DIR`"
            )
        self._templates = ImmutableSandboxedEnvironment(
            loader=jinja2.FileSystemLoader([folder, STOCK]) if folder else stock,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            # An edit must not change a comparison that is under way.
            auto_reload=False,
        )
        names = self._templates.list_templates(["j2"])
        self._angles = [name for name in names if name.startswith("angles/")]

    def candidates(self, situation: Situation, question: Question, count: int) -> list[Prompt]:
        """One prompt for each angle in turn, so that the answers differ."""
        known = variables(situation, question)
        system = self._render("system.j2", known)
        angles = [self._angles[i % len(self._angles)] for i in range(count)]
        options = question.options if isinstance(question, Choice) else ()
        turns = (self._render("turn.j2", known | {"angle": angle}) for angle in angles)
        return [Prompt(system, turn, options) for turn in turns]

    def judge(self, situation: Situation, question: Question, answers: Sequence[Answer]) -> Prompt:
        known = variables(situation, question)
        known["candidates"] = defused([asdict(answer) for answer in answers])
        return Prompt(self._render("judge_system.j2", known), self._render("judge.j2", known))

    def rehearse(self) -> None:
        """Render every template now, so that a slip stops the start and does not spoil a game."""
        for situation, question in rehearsals():
            self.candidates(situation, question, len(self._angles))
            self.judge(situation, question, [Answer("Ada"), Answer("Hello.", "Bo")])

    def _render(self, name: str, known: dict[str, object]) -> str:
        try:
            return self._templates.get_template(name).render(known).strip()
        except jinja2.TemplateSyntaxError as error:
            raise PromptError(f"{error.filename}:{error.lineno}: {error.message}") from error
        except Exception as error:  # A template is the user's code, and can raise anything.
            problem = f"{type(error).__name__}: {error}"
            raise PromptError(f"{name}, or a file that it includes, fails: {problem}") from error


def replaces_any(folder: Path, names: list[str]) -> bool:
    return any((folder / name).is_file() for name in names) or any(folder.glob("angles/*.j2"))


def rehearsals() -> Iterator[tuple[Situation, Question]]:
    def sample(rules: str = "town", role: Role = "villager") -> Situation:
        return Situation(
            rules=rules,
            summary=("Three players.",) if rules == "town" else (),
            day=1,
            name="Ada",
            role=role,
            living=("Ada", "Bo"),
            teammates=("Bo",) if role == "werewolf" else (),
            dead={"Cy": None},
            visions={"Bo": True} if role == "seer" else {},
            ballots=(Ballot(1, "Bo", "Cy"),),
            history=(Entry(1, "host", "Night 1 falls."), Entry(1, "speech", "Hello.", "Bo")),
        )

    for rules, role in product(("town", "witch"), ROLES):
        yield sample(rules, role), Choice("vote", ("Bo",))
    for power in POWERS:
        yield sample(), Choice(power, ("Bo",))
    for floor in FLOORS:
        yield sample(), Talk(floor, 240, 50, may_pass=True, whisper_to=("Bo",))


def copy_stock(folder: Path) -> None:
    try:
        if folder.exists() and any(folder.iterdir()):
            raise PromptError(f"{folder} is not empty. Name a new folder, so that no edit is lost")
        shutil.copytree(STOCK, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    except OSError as error:
        raise PromptError(f"cannot write to {folder}: {error}") from error
