"""A profile: where its files are, its settings, and who has it open."""
