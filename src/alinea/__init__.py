"""Alinea puts paragraph breaks where a good writer would."""
