"""Looking after the files: room on the disk, damage, and what deleted mail leaves behind."""
