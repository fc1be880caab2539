"""`corefscope convert`: documents from one format into another."""

from coref_ui.cli import arguments as shared
from coref_ui.cli.output import Output
from coref_ui.cli.plugin_files import Plugins, load_plugins


def convert(
    inputs: shared.Inputs,
    out: shared.Out = None,
    plugins: Plugins = None,
    language: shared.Language = None,
    from_: shared.From = None,
    to: shared.To = None,
) -> None:
    """Write documents in another format."""
    output = Output(out, to)
    load_plugins(plugins, output.guard)
    from_ = shared.in_language(from_, language)
    documents = shared.read_all(output.input_files(inputs, from_), from_)
    output.check_fits(documents)
    output.write(documents)
