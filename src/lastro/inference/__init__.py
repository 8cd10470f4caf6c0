"""Private. Models that turn text into vectors and scores. Importing this loads none of them."""
