"""A language other than English, beside English."""
