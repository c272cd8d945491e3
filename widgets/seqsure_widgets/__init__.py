"""Notebook forms that run the tools."""
