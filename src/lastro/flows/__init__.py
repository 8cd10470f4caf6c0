"""The flows that ship with Lastro. They use only its public API."""

__all__: list[str] = []
