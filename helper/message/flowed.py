"""Joins the lines that a sender wrapped under format=flowed (RFC 3676)."""


def unflow(text: str, *, delete_space: bool) -> str:
    pieces = []
    open_depth = None  # The quote depth of a paragraph whose last line ended in a space.
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        # Some senders space their quote marks out, which makes deeper quotes look like content.
        if depth != open_depth or not content or content == "-- " or (depth and content[0] == ">"):
            pieces.append(f"\n{'>' * depth} " if depth else "\n")
        flows = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]
