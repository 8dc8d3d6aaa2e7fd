"""Studies: files that name many points, and the engine that measures them."""
