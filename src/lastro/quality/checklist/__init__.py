"""Private. Twelve checks of a flow's design, answered from its definition, the knowledge base and recorded runs."""
