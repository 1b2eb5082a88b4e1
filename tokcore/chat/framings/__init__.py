"""Framings that are code: harmony, and estimates for the APIs that publish none."""
