"""Maho timed beside other tools, in one run, against one Dovecot. See docs/performance.md."""
