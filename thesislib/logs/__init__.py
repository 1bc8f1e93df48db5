"""Logged episodes, and what can be learned and estimated from them."""
