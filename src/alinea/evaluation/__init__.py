"""Scoring a system's paragraphs against the authors' own."""
