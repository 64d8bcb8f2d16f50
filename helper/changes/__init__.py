"""Carrying out the journal: on the server or, for imported mail, in the copy itself."""
