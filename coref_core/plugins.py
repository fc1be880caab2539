"""Rules, scorers, solvers and languages of your own. The names in `__all__` are public.

Each decorator registers a function under a name, and gives the function back. The first paragraph
of its docstring is its help. A name has small letters, digits and hyphens.
"""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, SupportsFloat, TypeVar

from coref_core.data.document import SCORE_KINDS, Document, Mention
from coref_core.errors import CorefError
from coref_core.lang import LANGUAGES
from coref_core.lang.declaration import declare
from coref_core.lang.en import ENGLISH
from coref_core.rules import RULES
from coref_core.rules.base import MODES, Rule
from coref_core.scorers.model import SHIPPED
from coref_core.scorers.plugged import SCORERS, ScorerPlugin
from coref_core.solvers import SOLVERS
from coref_core.solvers.plugged import solver_from
from coref_core.support.plugin_code import NAME, Plugin, load_file, load_installed
from coref_core.support.registry import Registry

__all__ = ["language", "load", "rule", "scorer", "solver"]

_Rule = TypeVar("_Rule", bound=Callable[[Document], Iterable[tuple[Mention, Mention, str]]])
_Scorer = TypeVar(
    "_Scorer", bound=Callable[[Document], Iterable[tuple[Mention, Mention, SupportsFloat]]]
)
_Solver = TypeVar(
    "_Solver",
    bound=Callable[
        [list[set[int]], dict[tuple[int, int], float], Callable[[Iterable[int]], bool]],
        Iterable[Iterable[int]],
    ],
)

_RESERVED = {"rule": ("default", "none", "cannot-link"), "scorer": SHIPPED, "solver": ()}
_authors: dict[tuple[str, str], object] = {}


def rule(name: str, *, default: str = "hard") -> Callable[[_Rule], _Rule]:
    """Register a function that yields `(mention, mention, reason)` for each pair that it forbids.

    It takes a `Document` with the run's mentions. `default` is `hard`, `soft` or `off`.
    """
    _check("rule", name, default, MODES)

    def register(function: _Rule) -> _Rule:
        plugin = Plugin("rule", name, function)
        _put(RULES, plugin, Rule(name=name, help=plugin.help, default=default, plugin=plugin))
        return function

    return register


def scorer(name: str, *, kind: str = "probability") -> Callable[[_Scorer], _Scorer]:
    """Register a function that yields `(antecedent, mention, score)` for each pair that it scores.

    It takes a `Document` with the run's mentions. `kind` is `probability`, `logit` or `ranking`.
    The name then serves as that of a model.
    """
    _check("scorer", name, kind, SCORE_KINDS)

    def register(function: _Scorer) -> _Scorer:
        plugin = ScorerPlugin("scorer", name, function, kind)
        _put(SCORERS, plugin, plugin)
        return function

    return register


def solver(name: str) -> Callable[[_Solver], _Solver]:
    """Register a function of `(groups, weights, allowed)` that returns the entities.

    Mentions are numbers, in reading order, and an entity is a set of them. `groups` has each
    mention alone, or with those that it must be linked to. `weights` maps a pair, the earlier
    mention first, to a number that is positive above the threshold. `allowed(mentions)` says
    whether the hard rules and cannot-links let those be one entity.
    """
    _check("solver", name)

    def register(function: _Solver) -> _Solver:
        plugin = Plugin("solver", name, function)
        _put(SOLVERS, plugin, solver_from(plugin))
        return function

    return register


def language(code: str, name: str, **parts: Any) -> None:
    """Declare a language, or replace the declaration of one other than English.

    `code` is its ISO 639-1 code, or three letters if it has none. `parts` are its pronouns, titles,
    quotation marks, verbs of speech, the rules that it supports and more: see docs/languages.md.
    """
    if not isinstance(code, str) or not re.fullmatch("[a-z]{2,3}", code):
        raise CorefError(
            f"A language's code has two or three small letters, as sv has, not {code!r}."
        )
    if code == ENGLISH.code:
        raise CorefError("English cannot be declared again, as the models rest on its words.")
    LANGUAGES.register(declare(code, str(name), **parts), again=True)


def load(path: str | os.PathLike[str]) -> None:
    """Run a Python file for its plug-ins, as `--plugin` does. A file is run only once."""
    load_installed()
    load_file(Path(path))


def _check(role: str, name: object, choice: str = "", choices: tuple[str, ...] = ("",)) -> None:
    if callable(name):
        raise CorefError(f'A {role} needs a name, as in @plugins.{role}("mine").')
    if not isinstance(name, str) or not NAME.fullmatch(name):
        raise CorefError(
            f"A {role} cannot be named {name!r}. A name has up to 40 small letters from a to z, "
            "digits and hyphens, and starts with a letter."
        )
    if name in _RESERVED[role]:
        raise CorefError(f"The name “{name}” is taken. Give the {role} another.")
    if choice not in choices:
        raise CorefError(f"The {role} “{name}” takes one of {', '.join(choices)}, not {choice!r}.")


def _put(registry: Registry[Any], plugin: Plugin, declaration: object) -> None:
    """A function that is defined again, as when a notebook's cell is rerun, replaces itself."""
    function, key = plugin.function, (plugin.role, plugin.name)
    if not callable(function):
        raise CorefError(f"The {plugin.role} “{plugin.name}” must be a function.")
    author = function.__module__, getattr(function, "__qualname__", None)
    registry.register(declaration, again=_authors.get(key) == author)
    _authors[key] = author
