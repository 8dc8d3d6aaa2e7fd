"""`make lab`, in a real browser."""

import json
import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from support.reports import small_results
from support.studies import wait_until

ROOT = Path(__file__).parents[2]
PATIENCE_MS = 240_000


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def address(tmp_path):
    """Serves a copy of the notebooks, with settings of its own."""
    shutil.copytree(ROOT / "analysis", tmp_path / "analysis")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--allow-root"]
    options += ["--IdentityProvider.token=trial", "--LabApp.news_url=None"]
    command = ["make", "-C", ROOT, "lab", f"LAB_FOLDER={tmp_path}", f"ARGS={' '.join(options)}"]
    own = {f"JUPYTER_{name}_DIR": str(tmp_path / f".{name}") for name in ("CONFIG", "DATA", "RUNTIME")}
    server = subprocess.Popen(command, env=os.environ | own, start_new_session=True)
    wait_until(lambda: is_listening(port) or server.poll() is not None)
    yield f"http://127.0.0.1:{port}/lab/tree/analysis/thesis.ipynb?token=trial"
    os.killpg(server.pid, signal.SIGTERM)
    server.wait()


@pytest.mark.exhaustive
def test_a_notebook_says_that_its_study_has_not_run_and_then_draws_it(address, tmp_path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(address)
        page.get_by_text("| Idle").wait_for()

        def run_all():
            page.locator(".lm-MenuBar-itemLabel").get_by_text("Run", exact=True).click()
            page.locator(".lm-Menu [data-command='runmenu:run-all']").click()

        run_all()
        page.get_by_text("The study has not run").wait_for()
        assert "Traceback" not in page.locator(".jp-OutputArea").first.inner_text()

        (results := tmp_path / "results/thesis").mkdir(parents=True)
        (results / "results.json").write_text(json.dumps(small_results("thesis").document))
        run_all()
        page.locator(".jp-OutputArea table").first.wait_for(state="attached")
        page.locator(".jp-OutputArea figure img").first.wait_for(state="attached")
        wait_until(
            lambda: page.wait_for_timeout(100) or (results / "tables/published-signatures.tex").exists()
        )
        page.screenshot(path=tmp_path / "lab.png")
