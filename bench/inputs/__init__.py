"""Scenes and files, generated from a seed or read as arrays."""
