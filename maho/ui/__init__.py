"""All the Qt."""
