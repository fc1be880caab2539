"""A control for any declared option."""

from typing import Any

from coref_core.support.options import Option, Value
from coref_ui.shell import inputs

PREFIX = "option_"


def name_of(option: Option, default: Value) -> str:
    """The input's name. It is another input when a model brings another default."""
    return inputs.stored(f"{PREFIX}{option.name}_{default}")


def control(option: Option, default: Value, value: Any) -> Value:
    name, label, help = name_of(option, default), option.label, option.help
    if isinstance(default, bool):
        return inputs.toggle(name, label, value, help=help)
    if isinstance(default, str):
        return inputs.select(name, label, option.choices, value, help=help)
    kind: Any = type(default)
    numbers = kind(option.minimum), kind(option.maximum), kind(value)
    step = kind(option.step or 1)
    if (option.minimum, option.maximum) == (0, 1):
        return float(inputs.slider(name, label, *numbers, step=step, help=help))
    format = "%g" if kind is float else None
    return option.parse(inputs.number(name, label, *numbers, step=step, format=format, help=help))
