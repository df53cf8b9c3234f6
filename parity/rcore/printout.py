"""What a ``summary`` method returns."""


class Printout(str):
    """Text that a prompt or a notebook shows as it is, without quotes."""

    __repr__ = str.__str__
