"""What programs may rely on, a line each. `python -m tests.compatibility.surface` pins it anew."""

import importlib
import inspect
import tempfile
from pathlib import Path

import click

from arena.cli.app import arena
from tests.web.unhosted import Site

PINNED = Path(__file__).with_name("surface.txt")
MODULES = ("arena", "arena.sdk", "arena.rating")


def _signature(function):
    signature = inspect.signature(function)
    public = (p for p in signature.parameters.values() if p.name != "self" and p.name[0] != "_")
    bare = [each.replace(annotation=each.empty) for each in public]
    return str(signature.replace(parameters=bare, return_annotation=signature.empty))


def _described(name, value):
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield name + _signature(value)
    elif not inspect.isclass(value):
        yield name
    else:
        yield name + (_signature(value) if "__init__" in vars(value) else "")
        for member in sorted(vars(value)):
            if not member.startswith("_"):
                yield from _described(f"{name}.{member}", getattr(value, member))


def python_names():
    for module in map(importlib.import_module, MODULES):
        for name in sorted(module.__all__):
            yield from _described(f"{module.__name__}.{name}", getattr(module, name))


def commands():
    context = click.Context(arena)
    for name in sorted(arena.list_commands(context)):
        parameters = arena.get_command(context, name).params
        places = [each.name.upper() for each in parameters if isinstance(each, click.Argument)]
        options = (each for each in parameters if isinstance(each, click.Option))
        flags = sorted(flag for each in options for flag in each.opts + each.secondary_opts)
        yield " ".join(["arena", name, *places, *flags])


def routes():
    with tempfile.TemporaryDirectory() as folder:
        api = Site(Path(folder)).app.openapi()
    for path, operations in sorted(api["paths"].items()):
        for method, operation in sorted(operations.items()):
            query = (
                each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"
            )
            yield " ".join([method.upper(), path, *sorted(query)])


def lines():
    return [*python_names(), *commands(), *routes()]


if __name__ == "__main__":
    PINNED.write_text("\n".join(lines()) + "\n")
