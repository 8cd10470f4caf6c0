"""Private. The one table reader: sheets of cells, their header, and typed values."""
