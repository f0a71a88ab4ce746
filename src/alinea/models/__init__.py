"""Model folders: finding them, reading them, and running their weights."""
