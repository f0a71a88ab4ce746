"""Files in, the same files out: a module a format, listed in `table`."""
