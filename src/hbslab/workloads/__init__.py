"""The workloads: from a `request.Request`, through `runner.run`, to a checked `result.Result`."""
