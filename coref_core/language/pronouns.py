"""The pronoun that a word is, by its language's list and the file's features."""

from coref_core.lang.grammar import Number, Pronoun, shared_by
from coref_core.language.parse import Parse, per_parse
from coref_core.language.speech.labels import labelled_turns
from coref_core.language.speech.quotations import quotation_numbers
from coref_core.language.universal import pronoun_from


def pronoun_at(parse: Parse, token: int) -> Pronoun | None:
    """A tagger's features settle a form that the list leaves open, such as German "sie"."""
    listed = _listed(parse, token)
    if parse.language.has_parser or parse.features is None:
        return listed
    tagged = pronoun_from(parse.pos[token], parse.features[token])
    is_open = listed is None or (listed.person == 3 and listed.number == Number.UNKNOWN)
    return tagged if tagged and is_open and not (listed and tagged.family == "this") else listed


def _listed(parse: Parse, token: int) -> Pronoun | None:
    pronouns, word = parse.language.pronouns, parse.word[token]
    plain = pronouns.get(parse.lower[token])
    if word.islower() or (polite := pronouns.get(word)) is None:
        return plain
    if plain is None or not parse.needs_a_capital[token]:
        return polite
    is_spoken = quotation_numbers(parse)[token] >= 0 or _addresses_its_reader(parse)
    return shared_by((plain, polite)) if is_spoken else plain


@per_parse
def _addresses_its_reader(parse: Parse) -> bool:
    """Whether a polite pronoun may stand outside quotations, as in a letter or a play."""
    pronouns, quoted = parse.language.pronouns, quotation_numbers(parse)
    return bool(labelled_turns(parse)) or any(
        word in pronouns and word.istitle() and not parse.needs_a_capital[at] and quoted[at] < 0
        for at, word in enumerate(parse.word)
    )
