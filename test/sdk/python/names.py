"""Prints every name that a program can use of the installed pulumi_eks."""

import inspect
from collections.abc import Iterator

import pulumi_eks


def members(path: str, owner: type) -> Iterator[str]:
    yield path
    yield from (f"{path}[{key}]" for key in inspect.get_annotations(owner))
    for name, member in vars(owner).items():
        if name == "__init__" or not name.startswith("_"):
            yield f"{path}.{name}"
            if inspect.isfunction(member):
                yield from (f"{path}.{name}({parameter})" for parameter in inspect.signature(member).parameters)


for module in (pulumi_eks, pulumi_eks.outputs):
    for name, member in inspect.getmembers(module, inspect.isclass):
        if member.__module__.startswith(module.__name__):
            print("\n".join(members(f"{module.__name__}.{name}", member)))
