"""Prints every name that a program can use of the installed pulumi_eks."""

import inspect
from collections.abc import Iterator

import pulumi_eks


def names(prefix: str, holder: object) -> Iterator[str]:
    for name, member in vars(holder).items():
        if name.startswith("_") and name != "__init__":
            continue
        path = f"{prefix}.{name}"
        if inspect.isfunction(member):
            yield from (f"{path}({parameter})" for parameter in inspect.signature(member).parameters)
        elif inspect.isclass(member) or member is pulumi_eks.outputs:
            yield from names(path, member)
            yield from (f"{path}[{key}]" for key in getattr(member, "__annotations__", ()))
        yield path


print("\n".join(names("eks", pulumi_eks)))
