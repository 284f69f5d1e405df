"""The conversation: what was heard goes in, what to say and listen for comes out. No I/O."""
