"""Checks cudactx against what generated programs really do. See docs/oracle.md."""
