"""Readers and writers: files in, arrays out, and back."""
