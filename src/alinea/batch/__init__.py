"""Corpora: read in slices, divided here or on Ray, and written so that a job can be resumed."""
