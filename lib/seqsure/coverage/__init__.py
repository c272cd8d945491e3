"""How coverage and library complexity grow with further sequencing."""
