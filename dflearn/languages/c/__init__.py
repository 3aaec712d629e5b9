"""C, with the lecture's style and fragments as its dialects."""
