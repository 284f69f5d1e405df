def cases(table):
    """Lines of "lang moment [intent]: phrase | phrase"."""
    lines = (line.split(":") for line in table.strip().splitlines())
    return [(*head.split(), text.strip()) for head, texts in lines for text in texts.split("|")]
