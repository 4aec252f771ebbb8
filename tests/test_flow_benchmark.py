import json
import subprocess
import sys

import pytest
from builders import SENTENCES, run
from mlflow import MlflowClient

from edentts import Voice
from edentts.model.errors import InputError
from edentts.stages.timing.trials import summarize, time_warm


def test_the_benchmark_times_both_systems_and_records_it(project):
    (project / "high" / "lines.txt").write_text(f"\ufeff{SENTENCES[0]}\r\n\r\n{SENTENCES[1]}\r\n", encoding="utf-8")
    run("edentts", "flow", "benchmark", "--sentences", "lines.txt", "--cold-starts", "1", cwd=project / "high")
    report = json.loads((project / "metrics" / "benchmark.json").read_text())
    assert {"cpu_1_thread", f"cpu_{report['hardware']['cores']}_threads".replace("1_threads", "1_thread")} <= set(
        report["warm"]
    )
    voice = Voice.load(project / "voice")
    speech = sum(len(voice.synthesize(text).samples) for text in SENTENCES[:2]) / voice.sample_rate
    for warm in report["warm"].values():
        assert warm["short"]["edentts"]["speech_seconds"] == pytest.approx(speech, abs=0.05)
        assert warm["text_to_mel"]["runs"] == 20
        assert warm["text_to_mel"]["speech_seconds"] == pytest.approx(8.7, abs=0.5)
        for system in ("edentts", "piper"):
            short, long = warm["short"][system], warm["long"][system]
            assert (short["texts"], long["texts"]) == (2, 1)
            assert 0 < long["first_audio_ms"] < 1000 * long["seconds"]
            assert 30 < short["peak_memory_mb"] <= long["peak_memory_mb"]
    assert all(set(each) == {"edentts", "piper"} for each in report["cold_start_seconds"].values())

    client = MlflowClient(f"sqlite:///{project}/mlflow.db")
    (logged,) = client.search_runs([client.get_experiment_by_name("edentts").experiment_id], "tags.flow = 'benchmark'")
    assert logged.info.status == "FINISHED"
    assert logged.data.params["hardware.processor"] == report["hardware"]["processor"]
    assert logged.data.metrics["cold_start_seconds.long.piper"] == report["cold_start_seconds"]["long"]["piper"]
    assert {each.path for each in client.list_artifacts(logged.info.run_id)} == {"benchmark.json", "benchmark.png"}


def test_the_real_time_factor_weighs_texts_by_their_length():
    figures = summarize([{"first": first, "seconds": 1, "speech": speech} for first, speech in ((1, 1), (0.5, 19))])
    assert (figures["real_time_factor"], figures["first_audio_ms"]) == (0.1, 750)


def test_peak_memory_is_the_process_s_own_and_outlasts_a_release():
    code = "from edentts.stages.timing.speaker import peak_megabytes as f\n"
    code += "print(f()); b'x' * (10**8 + id(0) % 2); print(f())"
    _ballast = b"x" * (2 * 10**8 + len(code))
    before, after = map(float, subprocess.check_output([sys.executable, "-c", code]).split())
    assert before < 100 and after - before == pytest.approx(100, abs=10)


def test_a_system_that_fails_is_named_with_its_reason(tmp_path):
    with pytest.raises(InputError, match=f"edentts could not be timed: .*{tmp_path.name}"):
        time_warm({"edentts": tmp_path}, SENTENCES[:1], "cpu", 1)
