"""An open lab for designing RISC-V instructions for hash-based signatures."""
