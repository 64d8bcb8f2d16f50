"""The list of mail, which holds only the rows that are in sight."""
