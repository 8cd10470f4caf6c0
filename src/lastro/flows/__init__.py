"""The flows that ship with Lastro. They use only its public API."""
