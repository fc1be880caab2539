"""What every rule, scorer, solver, format and language must do, as checks to run on any of them.

    contracts.check("solver", "easy-first")

raises `ContractError`, which lists each contract that the solver breaks. For a test of each
contract, parametrise over `contracts.checks_of` and call what it gives. The names in `__all__` are
public. The contracts themselves are the functions in the module of each role.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from coref_core.contracts import formats, languages, rules, samples, scorers, solvers
from coref_core.contracts.base import ContractError
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.formats import FORMATS
from coref_core.lang import LANGUAGES
from coref_core.rules import RULES
from coref_core.scorers.model import SHIPPED
from coref_core.scorers.plugged import SCORERS
from coref_core.solvers import SOLVERS
from coref_core.support.plugin_code import load_installed

__all__ = ["Check", "ContractError", "check", "checks_of", "registered"]

_ROLES = {
    "rule": rules,
    "scorer": scorers,
    "solver": solvers,
    "format": formats,
    "language": languages,
}


@dataclass(frozen=True)
class Check:
    """One contract for one thing that is registered. Calling it raises if that is broken."""

    role: str
    name: str
    contract: Callable[[str, Sequence[Document]], None]
    documents: Sequence[Document]

    def __call__(self) -> None:
        try:
            self.contract(self.name, self.documents)
        except ContractError as error:
            raise ContractError(f"{self}: {error}") from None
        except Exception as error:
            raise ContractError(f"{self}: {type(error).__name__}: {error}") from error

    def __repr__(self) -> str:
        return f"{self.role} {self.name} {self.contract.__name__}"


def registered() -> Mapping[str, list[str]]:
    """The names of all that is registered, by role, such as `rule` or `language`."""
    load_installed()
    return {
        "rule": list(RULES),
        "scorer": [*SHIPPED, *SCORERS],
        "solver": list(SOLVERS),
        "format": list(FORMATS),
        "language": list(LANGUAGES),
    }


def checks_of(role: str, name: str, documents: Iterable[Document] = ()) -> list[Check]:
    """The checks that apply to what is registered under this name. A language goes by its code.

    They run on a short annotated story, and on any annotated `documents` that are given.
    """
    if name not in registered().get(role, ()):
        raise CorefError(f"There is no {role} “{name}”. Load its plug-in first.")
    tried = (samples.story(), *documents)
    return [Check(role, name, contract, tried) for contract in _ROLES[role].contracts_for(name)]


def check(
    role: str, name: str, documents: Iterable[Document] = (), *, skip: Collection[str] = ()
) -> None:
    """Run all of `checks_of` but the contracts named in `skip`, and raise if any is broken."""
    broken = []
    for run in checks_of(role, name, documents):
        try:
            if run.contract.__name__ not in skip:
                run()
        except ContractError as error:
            broken.append(str(error))
    if broken:
        raise ContractError("\n".join(broken))
