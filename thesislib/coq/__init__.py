"""Auditing the Coq project in ``proofs/``, and the record of it from which the book is built."""
