"""What a reader is told about a mail that is incomplete or may deceive. None of it quotes the mail."""

from typing import Final

DAMAGED_HEADERS: Final = "Some header lines are damaged and were skipped."
DAMAGED_STRUCTURE: Final = "The mail's structure is damaged or cut short, so parts may be missing."
DAMAGED_ENCODING: Final = "A part's encoding is damaged or cut short, so some of it may be missing."
UNKNOWN_CHARSET: Final = "A part uses an unknown character set, so some characters may be wrong."
UNREADABLE_DATE: Final = "The mail's date is unreadable."
SEALED: Final = "A part is encrypted or packed in a signature (S/MIME or PGP), so its content wasn't read."
UNPARSED: Final = "Reading this mail hit a fault of Maho's own. Only its source can be had."

MAIL_TOO_LARGE: Final = "The mail is too large; only its beginning was read."
HEADERS_TOO_LARGE: Final = "The mail's headers are too large; some were cut short."
TOO_MANY_PARTS: Final = "The mail has too many parts, or nests them too deeply; the rest were left out."
TOO_MANY_REFERENCES: Final = "The mail refers to too many earlier mails; the first and latest were kept."
BODY_TOO_LONG: Final = "The text is too long; only its beginning is given."
HTML_TOO_LARGE: Final = "The HTML is too large or too deeply nested; only its beginning was read."
STYLES_TOO_LARGE: Final = "The style sheets are too complex to apply in full; hidden text may remain."

HIDDEN_TEXT: Final = "Hidden text, which a person reading this mail wouldn't see, was removed."
INVISIBLE_CHARACTERS: Final = "Invisible characters that can carry hidden text were removed."
TEXT_ALTERNATIVE: Final = "The HTML shows no text, so this is the plain version, which a person may not see."

DMARC_FAILED: Final = "The receiving server reports that this mail failed DMARC, so its sender may be forged."
NAME_POSES: Final = "The sender's display name shows an address that the mail isn't from."
LINK_MISLEADS: Final = "A link's text names one domain, but the link leads to another."
