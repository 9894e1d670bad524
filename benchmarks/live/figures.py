"""What a run measured, and printing it as a table in Markdown."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from statistics import median
from typing import Any


def _row(title: str, decimals: int) -> Any:
    return field(metadata={"title": title, "decimals": decimals})


@dataclass(frozen=True)
class Figures:
    rate: float = _row("Moves a second", 0)
    other_commands: float = _row("Other commands for each move", 2)
    p50: float = _row("Until the last has it, p50, ms", 1)
    p99: float = _row("Until the last has it, p99, ms", 1)
    busy: float = _row("Server's cores in use", 2)
    server_cpu: float = _row("Server's CPU for each move, ms", 2)
    postgres_cpu: float = _row("Postgres's, ms", 2)
    redis_cpu: float = _row("Redis's, ms", 2)
    generator_cpu: float = _row("The load generator's, ms", 2)
    memory: float = _row("Server's memory for each socket, KB", 0)


def print_table(runs: Mapping[str, Sequence[Figures]], leave_out: str = "") -> None:
    """A column for each title: the median of its runs, and their range if there are several."""
    print("\n| |", " | ".join(runs), "|")
    print("|---" * (len(runs) + 1) + "|")
    for row in fields(Figures):
        if row.name != leave_out:
            columns = ([getattr(run, row.name) for run in each] for each in runs.values())
            cells = (_cell(column, row.metadata["decimals"]) for column in columns)
            print(f"| {row.metadata['title']} | {' | '.join(cells)} |")
    print(f"\n{os.cpu_count()} cores. Load average over the last minute: {os.getloadavg()[0]:.1f}.")


def _cell(values: Sequence[float], decimals: int) -> str:
    middle, least, most = (f"{pick(values):,.{decimals}f}" for pick in (median, min, max))
    return f"{middle} ({least} to {most})" if len(values) > 1 else middle
