"""What makes a script a tool: parameters, command line, progress and output folder."""
