"""Alinea inside other libraries. Each module has an extra of its own."""
