"""For each workload: what goes into its program, and how what comes out is checked."""
