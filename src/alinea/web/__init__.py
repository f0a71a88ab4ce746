"""The HTTP API, and the page for writers that is built on the same server."""
