"""One runnable script per tool."""
