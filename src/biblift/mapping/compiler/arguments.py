"""A call's function, and which of its arguments goes to which parameter."""

from typing import NamedTuple

from biblift.errors import UsageError, did_you_mean
from biblift.mapping import registry
from biblift.mapping.compiler.nodes import Node
from biblift.mapping.functions.published import OUTPUTS, PARAMETERS
from biblift.mapping.model import Call, Expression
from biblift.mapping.signatures import Function, Parameter
from biblift.mapping.vocabulary import IDLAB, OLD_IDLAB, function_name, local_name


class BoundParameter(NamedTuple):
    parameter: Parameter
    arguments: list[Expression]
    """A parameter that is left out has none, and only a list has several."""


def function_of(call: Call, *, bundled_only: bool = False) -> Function:
    function = registry.find(call.function.replace(OLD_IDLAB, IDLAB), bundled_only=bundled_only)
    if function is None:
        name = function_name(call.function)
        known = map(function_name, (*registry.bundled_functions(), *registry.user_functions()))
        hint = did_you_mean(name, known) or "; docs/mappings.md says how to register your own"
        raise UsageError(f'{call.place}: unknown function "{name}"{hint}')
    output = None if call.output is None else local_name(call.output)
    if output is not None and function.bundled and not OUTPUTS.fullmatch(output):
        raise UsageError(f'{call.place}: {function_name(call.function)} has no output "{output}"')
    return function


def arrange(call: Call, function: Function) -> list[BoundParameter]:
    """The parameters up to the last one given, each with its arguments."""
    given: dict[str, list[tuple[int, Expression]]] = {each.name: [] for each in function.parameters}
    for position, (label, argument) in enumerate(call.arguments):
        if label is not None:
            name, rank = _named(label, call, function)
        elif position < len(given) or any(each.variadic for each in function.parameters):
            name, rank = function.parameter_at(position).name, 0
        else:
            raise _call_error(call, function, "has too many arguments")
        given[name].append((rank, argument))
    arranged: list[BoundParameter] = []
    for parameter in function.parameters:
        arguments = [each for _, each in sorted(given[parameter.name], key=lambda each: each[0])]
        if parameter.variadic:
            arranged += [BoundParameter(parameter, [argument]) for argument in arguments]
        elif not arguments and not parameter.omissible:
            raise _call_error(call, function, f'lacks the argument "{parameter.name}"')
        elif len(arguments) > 1 and parameter.takes != "list":
            raise _call_error(call, function, f'has "{parameter.name}" twice')
        else:
            arranged.append(BoundParameter(parameter, arguments))
    while arranged and not arranged[-1].arguments:
        arranged.pop()
    return arranged


def try_constants(call: Call, function: Function, inputs: list[Node]) -> None:
    """Call one of our functions once, so that a wrong pattern or mode is refused with its line."""
    takes = [function.parameter_at(at).takes for at in range(len(inputs))]
    if set(takes[1:]) != {"text"} or any(each.operation != "constant" for each in inputs[1:]):
        return
    sample = ["a"] if takes[0] == "list" else "a"
    try:
        function.python(sample, *(each.detail for each in inputs[1:]))
    except UsageError as error:
        raise UsageError(f"{call.place}: {error}") from error


def _named(label: str, call: Call, function: Function) -> tuple[str, int]:
    # RDF has no order, so the arguments of a variadic parameter are like "choices.2".
    written, _, rank = local_name(label).partition(".")
    names = {registry.camel_case(each.name): each.name for each in function.parameters}
    name = names.get(registry.camel_case(written))
    if name is None:
        name = next((each for each in PARAMETERS.get(written, ()) if each in names.values()), None)
    if name is None:
        raise _call_error(call, function, f'has the unknown parameter "{written}"')
    return name, int(rank) if rank.isdecimal() and len(rank) < 9 else 0


def _call_error(call: Call, function: Function, fault: str) -> UsageError:
    takes = ", ".join(
        f"{each.name}..." if each.variadic else f"[{each.name}]" if each.omissible else each.name
        for each in function.parameters
    )
    return UsageError(f"{call.place}: this call of {function_name(function.iri)}({takes}) {fault}")
