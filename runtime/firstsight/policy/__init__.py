"""The one gate: whether a query is answered, and whether a statement is stated, hedged or dropped.

Every query passes `admit`, and every statement `reviewed`. A mode may ask ahead what the answer would be, so as not to
spend time on what would be dropped, but it cannot get anything past. Start at `tables.py`.
"""

from firstsight.policy.gate import Policy
from firstsight.policy.order import PLACES

__all__ = ["PLACES", "Policy"]
