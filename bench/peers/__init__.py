"""Other renderers, and the race to equal error."""
