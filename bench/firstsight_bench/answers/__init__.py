"""How well, and how soon, questions about a picture are answered."""
