"""The `alinea` command."""
