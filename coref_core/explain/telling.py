"""Why two mentions are together or apart, as plain text."""

from coref_core.data.display import signed
from coref_core.explain.references import characters_of
from coref_core.explain.why import explain
from coref_core.pipeline.run import Run
from coref_core.rules import cited

_TERMS_TOLD = 5


def _with_rule_names(run: Run, words: str) -> str:
    """Pages call a rule by its label, but a program needs the name that `rules=` takes."""
    for rule in run.rules:
        for noun in ("Rule", "rule"):
            words = words.replace(f"{noun} {cited(rule.name)}", f"{noun} {rule.name}")
    return words


def told(run: Run, i: int, j: int) -> str:
    """The outcome, the chain that holds the two, the pair's score and its largest terms."""
    found = explain(run, i, j)
    wordings = [run.text(place) for place in range(len(run.mentions))]

    def named(part: str | int) -> str:
        if isinstance(part, str):
            return _with_rule_names(run, part)
        if wordings.count(wordings[part]) == 1:
            return run.quoted(part)
        return f"{run.quoted(part)} at {characters_of(run.source, run.mentions[part])}"

    lines = ["".join(map(named, sentence)) for sentence in found.outcome]
    for step in found.path if len(found.path) > 1 else ():
        strength = named(step.tie.title) if step.tie else f"{step.score:.2f}"
        lines.append(f"  {named(step.start)} and {named(step.end)}: {strength}")
    lines += ["".join(map(named, sentence)) for sentence in found.score]
    if largest := sorted(found.evidence, key=lambda term: -abs(term.amount))[:_TERMS_TOLD]:
        lines.append(f"The largest terms of the score, in {found.unit}:")
        lines += [f"  {signed(term.amount)} {term.detail or term.name}" for term in largest]
    return "\n".join(lines)
