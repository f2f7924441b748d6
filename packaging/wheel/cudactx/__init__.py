"""Checks the ownership of CUDA contexts. This package holds the program, and has no interface of its own."""
