"""The schemes in Python, written from the standards and sharing nothing with the kernels that they check."""
