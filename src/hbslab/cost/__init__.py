"""What a variant costs: area, clock period, FPGA resources and energy. docs/cost.md has the methods."""
