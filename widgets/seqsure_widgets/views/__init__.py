"""Views that answer as a slider moves. Each calls the library on a finished fit."""
