#!/usr/bin/env python3
"""usage: benchmarks.py FOLDER

Runs the benchmarks in FOLDER for one round on small inputs. Checks all but the speed.
"""
import hashlib
import json
import pathlib
import subprocess
import sys
import tempfile
import xml.dom.minidom

PROGRAMS = pathlib.Path(sys.argv[1])
KINDS = ["tweets", "catalogue", "coordinates", "escapes", "non-latin", "dense"]
SMALL = ["--messages", 100, "--varied", "50K", "--points", "100,100", "--adverse", "60K"]
SMALL += ["--large", "1M", "--scale", "1M"]

# Figures on generated files can be compared only as long as these stay the same.
GENERATED_SHA256 = "8d80f3cabd5d03bcdf4c7c3fb82c3ddf935ed60bdbf22a7e6f2854b1eca2716f"


def run(*command, status=0):
    done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, check=False)
    assert done.returncode == status, f"{command} gave {done.returncode}: {done.stdout.decode()}"
    return done.stdout


def check_generator(corpus):
    everything = hashlib.sha256()
    for kind in KINDS:
        for layout in ("min", "pretty", "lines"):
            text = run(PROGRAMS / "generate", kind, layout, "20K")
            assert 20000 <= len(text) < 40000, f"{kind} {layout} has {len(text)} bytes"
            for document in text.splitlines() if layout == "lines" else [text]:
                json.loads(document)
            everything.update(text)
            if layout == "min":
                (corpus / f"{kind}.json").write_bytes(text)
    assert everything.hexdigest() == GENERATED_SHA256, everything.hexdigest()

    dense = corpus / "dense.json"
    copies = run(PROGRAMS / "generate", "repeat", dense, 3 * dense.stat().st_size)
    assert json.loads(copies) == 3 * [json.loads(dense.read_bytes())]


def check_adverse():
    """Each text has the property that it is named for."""

    def elements(kind, **options):
        return json.loads(run(PROGRAMS / "generate", kind, "min", "20K"), **options)

    shuffled = elements("shuffled-keys")
    assert len({frozenset(record) for record in shuffled}) == 1
    assert len({tuple(record) for record in shuffled}) == len(shuffled) > 50
    keys = [key for record in elements("new-keys") for key in record]
    assert len(set(keys)) == len(keys) > 500
    assert all("e" in number for number in elements("exponents", parse_float=str))
    assert all(10**17 <= number < 10**18 for number in elements("18-digits"))


def entries(results, program, *arguments, status=0):
    run(PROGRAMS / program, "--rounds", 1, "--json", results, *arguments, status=status)
    return json.loads(results.read_bytes())["entries"]


def workloads(found):
    return {entry["workload"].split("/")[0] for entry in found if "workload" in entry}


def check_parse(corpus, results):
    found = entries(results, "parse", *SMALL, corpus)
    assert workloads(found) >= {
        *("parse", "copy", "file", "visit", "pick", "varied", "messages", "records", "tweets"),
        *("points", "adverse", "adverse-messages", "large", "scale"),
    }
    headlines = run("tools/bench-report", "headlines", results)
    assert b"| `adverse/reused` | jtape two-pass |" in headlines
    if any(entry.get("note") == "simdjson" for entry in found):
        assert b"| `copy/reused` | simdjson |" in headlines
        assert b"| `tweets/reused` | simdjson On-Demand |" in headlines
    assert b"| tweets.json |" in run("tools/bench-report", "tables", results)
    chart = xml.dom.minidom.parseString(run("tools/bench-report", "chart", results))
    assert len(chart.getElementsByTagName("rect")) > len(KINDS)

    late = entries(results, "parse", "--budget", "0.000001", corpus)
    assert not workloads(late) and late[-1]["note"] == "skipped"

    # Jansson keeps one of two equal keys, so the checksum must catch it.
    if any(entry.get("note") == "Jansson" for entry in found):
        twice = corpus / "twice.json"
        twice.write_text('{"a": 1, "a": 2}')
        found = entries(results, "parse", "--workloads", "parse", twice, status=1)
        assert any(entry.get("text", "").startswith("Jansson reads other") for entry in found)


def check_write(corpus, results):
    """yyjson writes -0 as 0, which is another value."""
    zero = corpus / "zero.json"
    zero.write_text("[-0]")
    found = entries(results, "write", "--workloads", "write", zero)
    assert workloads(found) == {"write"}
    for entry in found:
        if "yyjson" in json.dumps(entry):
            assert entry.get("note") in ("yyjson", "left out"), entry


def main():
    with tempfile.TemporaryDirectory() as folder:
        corpus, results = pathlib.Path(folder), pathlib.Path(folder, "results")
        check_generator(corpus)
        check_adverse()
        check_parse(corpus, results)
        check_write(corpus, results)
        found = entries(results, "threads", "--size", "4M", "--threads", "1,2", "--files", "tweets*")
        assert workloads(found) == {"threads", "error", "bandwidth"}
        assert workloads(entries(results, "query", "--size", "100K", "--threads", "1")) == {
            "filter", "lines", "min", "find", "check", "each", "pipe", "files", "gzip", "zstd",
            "gzip-files", "csv", "describe"}
        assert workloads(entries(results, "service", "--messages", 50)) == {
            "fresh", "limits", "copy", "allocator", "alive", "reused", "handler"}
        assert workloads(entries(results, "struct", "--messages", 50)) == {"decode", "encode", "reply"}
        found = entries(results, "tree", "--messages", 20, "--keys", 1000)
        assert workloads(found) == {"build", "build-print", "wide"}
        assert workloads(entries(results, "select", "--size", "200K")) == {"pick", "first"}
        assert workloads(entries(results, "schema")) == {"validate", "text"}
    print("benchmarks: the generator, the checksums and the reports pass")


main()
