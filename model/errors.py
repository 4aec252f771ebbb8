"""The failure that users are shown without a traceback."""


class InputError(ValueError):
    """Something the user can put right. The message names the cause and the remedy."""


def require(holds: bool, message: str) -> None:
    if not holds:
        raise InputError(message)


def require_between(settings: object, **bounds: tuple[float, float]) -> None:
    for name, (lowest, highest) in bounds.items():
        value = getattr(settings, name)
        require(lowest <= value <= highest, f"{name} must be from {lowest} to {highest}, not {value}")
