def split(text: str, longest: int) -> list[str]:
    """Cut long text into parts, between lines or words where it can.

    Length is in UTF-16 units, as platforms count it, so an emoji may count as two.
    """
    parts = []
    while len(text) * 2 > longest and len(text[: longest + 1].encode("utf-16-le")) > longest * 2:
        head = text[:longest].encode("utf-16-le")[: longest * 2].decode("utf-16-le", "ignore")
        breaks = (head.rfind(mark) for mark in ("\n", " "))
        cut = next((at for at in breaks if at > len(head) // 2), len(head))
        parts.append(text[:cut])
        text = text[cut:].lstrip("\n ")
    return [*parts, text] if text or not parts else parts
