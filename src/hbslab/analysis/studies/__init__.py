"""The logic behind the notebooks in analysis/. A module with `SECTIONS` is the report of one study."""

NODES_PER_CHAIN = 15  # The workload xmss-chain, at the w = 16 of every standard set.
