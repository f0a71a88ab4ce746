"""Training, behind the `train` extra. Nothing in the running path imports it."""
