"""One function for each request, in the subpackages. `table` lists them; the other modules are shared."""
