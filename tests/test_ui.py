import os
import shutil
import signal
import socket
import subprocess
import time

import pytest
from builders import environment
from mlflow import MlflowClient
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")


@pytest.fixture
def address(project):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["edentts", "ui", "--port", str(port)]
    with subprocess.Popen(command, cwd=project / "voice", env=environment(), start_new_session=True) as server:
        try:
            for _ in range(600):
                assert server.poll() is None
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            os.killpg(server.pid, signal.SIGKILL)


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_browser_reaches_the_metrics_and_plays_a_sample(address):
    client = MlflowClient(address)
    experiment = client.get_experiment_by_name("edentts").experiment_id
    (parent,) = client.search_runs([experiment], "attributes.run_name LIKE 'tiny-%'")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.route(lambda url: not url.startswith((address, "blob:", "data:")), lambda route: route.abort())
        page.goto(f"{address}/#/experiments/{experiment}/runs/{parent.info.run_id}")
        expect(page.get_by_text("voice.wer").first).to_be_visible()
        page.goto(f"{address}/#/experiments/{experiment}/runs/{parent.data.tags['run.evaluate']}/artifacts")
        page.get_by_text("samples", exact=True).first.click()
        page.get_by_text("synthetic_1.wav").click()
        page.wait_for_function("audio => audio.duration > 0.5", arg=page.locator("audio").element_handle())
