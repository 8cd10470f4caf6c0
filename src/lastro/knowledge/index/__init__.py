"""Private. The lexical index: numbered rows and their terms. It knows nothing of who may see a row."""
