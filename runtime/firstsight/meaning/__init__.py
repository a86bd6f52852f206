"""The types that the stages hand to one another. None of them holds a word of any language."""
