"""HTML mail as a person sees it."""
