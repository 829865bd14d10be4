"""How often each gate promotes, design by design, as Markdown tables."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from overfit.course.designs import NO_EDGE, NO_EDGE_HARDER, REAL_EDGE
from overfit.course.gates import promotion_rates

GROUPS = {"No edge": NO_EDGE, "No edge, harder": NO_EDGE_HARDER, "A real edge": REAL_EDGE}
DESIGNS = NO_EDGE | NO_EDGE_HARDER | REAL_EDGE
SHOWN = ("Audit", "Table", "DSR > 0.95", "PSR > 0.95", "PBO < 0.5", "Haircut > 0", "SPA")


def table_row(name: str, panels: int, seed: int) -> str:
    rates = promotion_rates(DESIGNS[name], panels, gates=SHOWN, seed=seed)
    return f"| {name} | " + " | ".join(f"{100 * rate:.1f}" for rate in rates) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--panels", type=int, default=2000, help="searches a design")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    print(f"Per cent promoted, of {options.panels:,} searches a design")
    with ProcessPoolExecutor(options.jobs) as pool:
        for group, designs in GROUPS.items():
            print(f"\n| {group} | {' | '.join(SHOWN)} |\n|---|{'--:|' * len(SHOWN)}")
            for row in pool.map(
                partial(table_row, panels=options.panels, seed=options.seed), designs
            ):
                print(row, flush=True)


if __name__ == "__main__":
    main()
