"""A module for each notebook in analysis/, with its sections as functions, and the models that they use."""

NODES_PER_CHAIN = 15  # The workload xmss-chain, at the w = 16 of every standard set.
