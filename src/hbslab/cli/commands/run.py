"""Run a workload on a variant, check its output, and show where the cycles go."""

from hbslab.cli import options, waveform
from hbslab.cli.inputs import Inputs, with_inputs
from hbslab.cli.output import print_json
from hbslab.cli.results import DEFAULT_ROWS, print_result
from hbslab.workloads import runner


@with_inputs
def command(
    workload: options.Workload,
    variant: options.Variant,
    inputs: Inputs,
    params: options.Params = None,
    simulator: options.Simulator = "spike",
    extensions: options.Extensions = None,
    no_cache: options.NoCache = False,
    as_json: options.Json = False,
    rows: options.Rows = DEFAULT_ROWS,
    waveform_file: waveform.File = None,
    cycles: waveform.Cycles = None,
) -> None:
    """Run a workload on a variant, check its output against the reference, and show where the cycles go."""
    request = inputs.request(workload, variant, params, simulator, extensions)
    if wanted := waveform.waveform_of(waveform_file, cycles, simulator):
        from hbslab.sim.rtl import write_waveform

        write_waveform(runner.prepare(request).job, wanted)
    result = runner.run(request, use_cache=not no_cache)
    if as_json:
        print_json(result.to_json())
    else:
        print_result(result, rows)
