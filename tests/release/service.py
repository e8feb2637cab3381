#!/usr/bin/env python3
"""usage: service.py SERVICE SECONDS

Starts the example service on a free loopback port and sends it good and bad requests. Every answer
must be right, and its memory must stay flat once it has warmed up.
"""
import concurrent.futures
import http.client
import json
import random
import re
import subprocess
import sys
import time

CLIENTS = 6
MAX_BODY = 256 * 1024
# After small requests nothing is given back, so even a small leak shows.
GROWTH_IF_SMALL = 384 << 10
# Each of four decoders takes megabytes for a large request, and gives them back after a run of
# small ones. With malloc's slack, that alone moves the service's size by 7 MiB.
GROWTH_IF_LARGE = 16 << 20


def order(size):
    items = [{"cents": i, "count": 3, "note": "caf\u00e9\n"} for i in range(size)]
    return json.dumps({"items": items}).encode(), 200, {"cents": 3 * sum(range(size))}


# Each is a body, the HTTP status, and some members of the reply.
CASES = [
    *map(order, (0, 1, 40, 4000)),
    (b'{"items": [{"cents": 7}]}'.ljust(MAX_BODY), 200, {"cents": 7}),
    (b" " * (MAX_BODY + 1), 413, {"limit": MAX_BODY}),
    (b'{"items":\n [1,]}', 400, {"line": 2, "column": 5}),
    (b'{"items": "\xff"}', 400, {"line": 1, "column": 12}),
    (b'{"items": [], "items": []}', 400, {"line": 1, "column": 15}),
    (b"[" * 5000, 400, {"line": 1, "column": 33}),
    (order(4000)[0][:-9], 400, {"line": 1}),
    (b"", 400, {"line": 1, "column": 1}),
    (b"[]", 400, {}),
    (b'{"items": "oops"}', 400, {}),
    (b'{"items": [{"cents": 1}, {"cents": "2"}]}', 400, {"at": "/items/1/cents"}),
    (b'{"items": [{"cents": 1, "count": -1}]}', 400, {"at": "/items/0/count"}),
    (b'{"items": [{"cents": 18446744073709551615, "count": 2}]}', 400, {"at": "/items/0/cents"}),
]
SMALL_CASES = [case for case in CASES if len(case[0]) < 8192]


def client(port, cases, seconds, seed):
    """Sends all cases in a random order on each of many connections. Returns the requests made."""
    choices = random.Random(seed)
    deadline = time.monotonic() + seconds
    sent = 0
    while sent < 4 * len(cases) or time.monotonic() < deadline:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        for body, status, members in choices.sample(cases, len(cases)):
            connection.request("POST", "/total", body)
            response = connection.getresponse()
            reply = json.load(response)
            right = response.status == status and members.items() <= reply.items()
            if not right or bool(reply.get("error")) == (status == 200):
                sys.exit(f"{body[:60]} got {response.status} {reply}, not {status} {members}")
            sent += 1
        # This client goes away in the middle of a body.
        connection.request("POST", "/total", b"[" * 9999, {"Content-Length": "20000"})
        connection.close()
    return sent


def load(port, cases, seconds):
    with concurrent.futures.ThreadPoolExecutor(CLIENTS) as pool:
        return sum(pool.map(lambda seed: client(port, cases, seconds, seed), range(CLIENTS)))


def resident(pid):
    with open(f"/proc/{pid}/status", encoding="ascii") as status:
        return 1024 * int(re.search(r"VmRSS:\s*(\d+)", status.read())[1])


def check_flat(pid, port, cases, seconds, allowed_growth):
    load(port, cases, min(seconds / 2, 5))
    before = resident(pid)
    sent = load(port, cases, seconds)
    after = resident(pid)
    print(f"service: {sent} requests; {before // 1024} KiB resident before, {after // 1024} after")
    if after - before > allowed_growth:
        sys.exit("its memory grew")


def main():
    seconds = float(sys.argv[2])
    with subprocess.Popen([sys.argv[1]], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as service:
        try:
            port = int(service.stdout.readline().rsplit(b":", 1)[1])
            check_flat(service.pid, port, SMALL_CASES, seconds, GROWTH_IF_SMALL)
            check_flat(service.pid, port, CASES, seconds, GROWTH_IF_LARGE)
        finally:
            service.terminate()
    if service.returncode:
        sys.exit(f"the service ended with status {service.returncode}")


main()
