"""The parts of the server's benchmark: its flows, its stores and its clients."""
