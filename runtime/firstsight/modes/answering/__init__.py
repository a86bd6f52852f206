"""Every witness proposes an answer, with what the others make of it. The policy weighs that evidence."""
