"""Questions about photos whose answers are known, and the judging of an answer to one."""
