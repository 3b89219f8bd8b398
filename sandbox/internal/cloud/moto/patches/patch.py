"""The two ways in which the other modules change moto's classes."""

import functools
from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]


def add(owner: type) -> Callable[[Function], Function]:
    """Makes the decorated function a method of owner, in place of any with its name."""

    def decorate(method: Function) -> Function:
        setattr(owner, method.__name__, method)
        return method

    return decorate


def wrap(owner: type, name: str) -> Callable[[Function], Function]:
    """Puts the decorated function around a method, which it gets as its first argument."""

    def decorate(wrapper: Function) -> Function:
        original = getattr(owner, name)

        @functools.wraps(original)
        def method(*args: Any, **kwargs: Any) -> Any:
            return wrapper(original, *args, **kwargs)

        setattr(owner, name, method)
        return wrapper

    return decorate
