"""Languages: a declaration for each, and telling which one a text is in.

A `Language` (`declaration.py`) lists the words that the tokeniser, the rules and the pages may rely
on. One that nobody has declared gets a bare declaration, which lists none.
"""

from functools import cache
from operator import attrgetter

from coref_core.errors import CorefError
from coref_core.lang import de, fr, nl, no
from coref_core.lang.codes import ALIASES, NAMES
from coref_core.lang.declaration import Language
from coref_core.lang.en import ENGLISH
from coref_core.support.plugin_code import load_installed
from coref_core.support.registry import Registry

LANGUAGES = Registry[Language](
    "language", (ENGLISH, nl.DUTCH, fr.FRENCH, de.GERMAN, no.NORWEGIAN), key=attrgetter("code")
)


def language_for(code: str) -> Language:
    """The declaration for an ISO 639-1 code, such as "fr". A region, as in "fr-CA", is ignored."""
    load_installed()
    plain = str(code).lower().replace("_", "-").partition("-")[0]
    plain = plain if plain in LANGUAGES else ALIASES.get(plain, plain)
    if plain in LANGUAGES or plain in NAMES:
        return declaration_of(plain)
    meant = [known for known, name in language_names().items() if name.lower() == plain]
    raise CorefError(
        f"There is no language with the code “{code}”. Give its two letters from ISO 639-1, "
        f"such as {meant[0] if meant else 'en, fr or de'}."
    )


def declaration_of(code: str) -> Language:
    """The registered one, or else a bare one, as when a stored document's plug-in is gone."""
    load_installed()
    return LANGUAGES.get(code) or _bare(code)


def language_names() -> dict[str, str]:
    """The name of every language by its code, the declared ones first."""
    load_installed()
    declared = {code: language.name for code, language in LANGUAGES.items()}
    return declared | {code: name for code, name in NAMES.items() if code not in declared}


@cache
def _bare(code: str) -> Language:
    return Language(code=code, name=NAMES.get(code, code))
