"""`corefscope options`: the list of everything that can be set."""

from collections.abc import Iterable
from textwrap import fill

from coref_core.pipeline.settings import GENERAL_OPTIONS
from coref_core.rules import RULES
from coref_core.scorers.features import FEATURES
from coref_core.scorers.plugged import SCORERS
from coref_core.solvers import SOLVERS
from coref_core.support.options import Option
from coref_ui.cli.plugin_files import Plugins, load_plugins
from coref_ui.cli.terminal import say


def options(plugins: Plugins = None) -> None:
    """List the solvers, rules, options and features."""
    load_plugins(plugins)
    say("Options (--set OPTION=VALUE)")
    _list_options(GENERAL_OPTIONS, 2)
    say("\nSolvers (--solver) and their options")
    for solver in SOLVERS.values():
        _item(solver.name, solver.help, 2)
        _list_options(solver.options, 4)
    say("\nRules (--rules) and their options")
    for rule in RULES.values():
        _item(f"{rule.name} ({rule.default})", rule.help, 2)
        _list_options(rule.options, 4)
    if SCORERS:
        say("\nScorers from plug-ins (--model)")
    for scorer in SCORERS.values():
        _item(f"{scorer.name} ({scorer.kind})", scorer.help, 2)
    say("\nFeatures, for rules of your own")
    for feature in FEATURES.values():
        _item(feature.name, f"{feature.description} ({', '.join(feature.labels) or 'a number'})", 2)


def _list_options(declared: Iterable[Option], indent: int) -> None:
    for option in declared:
        choices = f" One of {', '.join(option.choices)}." if option.choices else ""
        _item(f"{option.name}={str(option.default).lower()}", option.help + choices, indent)


def _item(name: str, text: str, indent: int) -> None:
    say(
        fill(
            text,
            100,
            initial_indent=f"{' ' * indent}{name}".ljust(33) + " ",
            subsequent_indent=" " * 34,
        )
    )
