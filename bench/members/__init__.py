"""The roster of strategies: its declarations, pictures and statistics."""
