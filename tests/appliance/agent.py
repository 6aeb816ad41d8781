"""Runs as root in the guest, and takes orders on a serial port: the guest has no network."""

import json
import subprocess
import tty
import urllib.request
from pathlib import Path

with Path("/dev/ttyS1").open("r+b", buffering=0) as port:
    tty.setraw(port)
    port.write(b'"ready"\n')
    for line in port:
        order = json.loads(line)
        try:
            if "shell" in order:
                done = subprocess.run(
                    order["shell"], shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
                )
                answer = [done.returncode, done.stdout[-3000:]]
            else:
                token = Path("/var/lib/turncrier/token").read_text().strip()
                route, body = ("command", json.dumps(order).encode()) if order else ("state", None)
                request = urllib.request.Request(
                    f"http://127.0.0.1:8013/api/{route}", body, {"Authorization": f"Bearer {token}"}
                )
                state = json.load(urllib.request.urlopen(request))
                answer = {key: state[key] for key in ("revision", "round", "acting", "hands")} | {
                    "devices": state["view"]["devices"]
                }
        except OSError as error:
            answer = {"failed": str(error)}
        data = json.dumps(answer).encode() + b"\n"
        while data:
            data = data[port.write(data) :]
