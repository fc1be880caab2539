"""`corefscope convert`"""

from coref_ui.cli import arguments as shared


def convert(
    inputs: shared.Inputs, out: shared.Out = None, from_: shared.From = None, to: shared.To = None
) -> None:
    """Write documents in another format."""
    shared.Output.of(out, to).write(shared.read_all(shared.input_files(inputs, out), from_))
