"""What the practice pages read: progress, boards and verdicts, slips and the ladder."""
