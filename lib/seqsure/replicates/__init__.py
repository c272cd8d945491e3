"""One callset from several callsets of the same individual."""
