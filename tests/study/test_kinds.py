from dataclasses import replace

from hbslab.study.kind import Point
from hbslab.study.kinds import find_kind
from hbslab.workloads import runner
from hbslab.workloads.request import Request
from hbslab.workloads.result import UNVERIFIED


def test_a_crosscheck_on_spike_alone_keeps_the_label_unverified(monkeypatch):
    point = Point("crosscheck", {"workload": "hash", "variant": "base", "max_cycles": 1})
    assert find_kind("crosscheck").measure(point, fresh=False)["basis"] == "model"
    without_rtl = replace(runner.run(Request("hash", "base")), labels=[UNVERIFIED])
    monkeypatch.setattr(runner, "run", lambda *arguments, **options: without_rtl)
    assert find_kind("crosscheck").measure(point, fresh=False)["basis"] == "unverified"
