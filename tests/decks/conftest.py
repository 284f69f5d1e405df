import openpyxl
import pytest


@pytest.fixture
def write(tmp_path):
    """Saves text, bytes or, for a workbook, rows under a name, and returns the path."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        if isinstance(content, list):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save
