"""Certificates: `writing/` makes one, `bundles/` gathers many, and `trusted/` checks them.

A fault outside `trusted/` can spoil a certificate, but cannot make a false one pass its check.
"""
