"""The start page: a guide from Mail on to a connected agent, and then a quiet new tab."""
