"""Declarations by name: rules, scorers, solvers, formats and languages."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Protocol, TypeVar

from coref_core.errors import CorefError


class Named(Protocol):
    """Anything with a name."""

    @property
    def name(self) -> str: ...


Declaration = TypeVar("Declaration", bound=Named)


class Registry(Mapping[str, Declaration]):
    """Declarations of one `kind`, in the order in which they were registered.

    Read it when it is needed and keep no copy, so that a later registration counts. Each is
    looked up by its `key`.
    """

    def __init__(
        self,
        kind: str,
        declarations: Iterable[Declaration] = (),
        key: Callable[[Declaration], str] = attrgetter("name"),
    ) -> None:
        self.kind, self._key = kind, key
        self._declarations: dict[str, Declaration] = {}
        for declaration in declarations:
            self.register(declaration)

    def register(self, declaration: Declaration, *, again: bool = False) -> Declaration:
        """A name is taken once, unless it is meant to be declared `again`."""
        key = self._key(declaration)
        if key in self._declarations and not again:
            raise CorefError(f"There is a {self.kind} named “{key}” already.")
        self._declarations[key] = declaration
        return declaration

    def __getitem__(self, name: str) -> Declaration:
        return self._declarations[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._declarations)

    def __len__(self) -> int:
        return len(self._declarations)
