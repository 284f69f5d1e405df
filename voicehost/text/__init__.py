"""Written text to spoken words to pronunciations; when two written answers are one."""
