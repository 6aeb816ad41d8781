"""The real installer and unit under real systemd, in an emulated PC: python -m tests.appliance.guest WORK"""

import json
import random
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import cv2

from tests.appliance.roots import ROOT, debian, passed, pip_for, run
from tests.support.devices import eventually

# The installer's larger packages are unpacked here, where it is quick; it must still install the rest itself.
PREINSTALLED = (
    "systemd-sysv,udev,dbus,linux-image-amd64,python3-venv,libgl1-mesa-dri,libegl1,libgles2,"
    "libsdl2-2.0-0,python3-numpy,fontconfig"
)
LEFT_TO_INSTALL = "python3-pygame espeak-ng avahi-daemon fonts-droid-fallback"
AGENT = "[Service]\nExecStart=/usr/bin/python3 /src/tests/appliance/agent.py\n[Install]\nWantedBy=multi-user.target\n"
INSTALL = "PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels {}/systemd/install.sh"
UPGRADE = "PIP_COMPILE=0 " + INSTALL  # compiling takes minutes under emulation
KEPT = ("revision", "round", "acting", "hands")


def build(work):
    fetch = (
        f'--customize-hook=chroot "$1" apt-get install -y -qq --no-install-recommends --download-only {LEFT_TO_INSTALL}'
    )
    root = debian("trixie", work / "root", PREINSTALLED, "--variant=apt", "--skip=cleanup/apt", fetch)
    pip_for("trixie", "x86_64", "download", "--dest", root / "wheels", "-r", ROOT / "requirements.txt", "hatchling")
    shutil.rmtree(root / "src", ignore_errors=True)
    shutil.copytree(ROOT, root / "src", ignore=shutil.ignore_patterns(".*", "build", "__pycache__"))
    (root / "etc/systemd/system/agent.service").write_text(AGENT)
    (root / "etc/hostname").write_text("table\n")
    (root / "etc/apt/apt.conf.d/99offline").write_text('Acquire::Retries "0";\n')
    run("systemctl", "--quiet", f"--root={root}", "enable", "agent")
    (work / "disk.img").unlink(missing_ok=True)
    run("mke2fs", "-q", "-t", "ext4", "-d", root, work / "disk.img", "6G")


class Guest:
    def __init__(self, work):
        self.work, boot = work, work / "root/boot"
        self.tower, far_end = socket.socketpair()
        self.qemu = subprocess.Popen(
            [
                *[
                    "qemu-system-x86_64",
                    "-accel",
                    "tcg",
                    "-cpu",
                    "Nehalem",
                    "-m",
                    "2048",
                    "-nic",
                    "none",
                    "-display",
                    "none",
                    "-vga",
                    "std",
                    "-no-reboot",
                ],
                *("-kernel", next(boot.glob("vmlinuz*")), "-initrd", next(boot.glob("initrd*"))),
                *("-append", "root=/dev/vda rw console=ttyS0 quiet mitigations=off"),
                *(
                    "-drive",
                    f"file={work}/disk.img,format=raw,if=virtio",
                    "-monitor",
                    f"unix:{work}/monitor,server,nowait",
                ),
                *("-serial", f"file:{work}/console.log", "-serial", "stdio"),
                *("-chardev", f"socket,id=tower,fd={far_end.fileno()}", "-serial", "chardev:tower"),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[far_end.fileno()],
        )
        far_end.close()
        assert b"ready" in self.qemu.stdout.readline()

    def send(self, order):
        self.qemu.stdin.write(json.dumps(order).encode() + b"\n")
        self.qemu.stdin.flush()

    def ask(self, **order):
        self.send(order)
        return json.loads(self.qemu.stdout.readline())

    def sh(self, command, succeeds=True):
        status, output = self.ask(shell=command)
        assert (status == 0) == succeeds, f"{command}: {status}\n{output}"
        return output.strip()

    def unit(self, key):
        return self.sh(f"systemctl show -p {key} --value turncrier")

    def until(self, condition):
        return eventually(condition, lambda: time.sleep(1), 600)

    def state(self):
        self.until(lambda: self.unit("ActiveState") == "active")
        return self.ask()

    def photograph(self):
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.connect(f"{self.work}/monitor")
            monitor.sendall(f"screendump {self.work}/screen.png -f png\n".encode())
            time.sleep(2)
        return cv2.imread(f"{self.work}/screen.png")

    def cut_power(self):
        self.qemu.kill()
        self.qemu.wait()


def fight(state):
    return [state[key] for key in KEPT]


def install_and_play(guest):
    guest.sh("mkdir -p /etc/turncrier && printf 'tower = \"/dev/ttyS2\"\\n' >/etc/turncrier/settings.toml")
    assert "table.local:8013/gm#" in guest.sh(INSTALL.format("/src"))
    assert guest.sh(f"stat -c %U /proc/{guest.unit('MainPID')}") == "turncrier"
    passed("it installs, and becomes ready as its own user")
    for command in ("add Aria", "add Bo", "card KH"):
        guest.ask(command=command)
    guest.tower.sendall(b"ROLL d12 9 seq=1\r\n")
    guest.until(lambda: guest.ask()["acting"] == [{"name": "Aria", "moves": 1}])
    guest.ask(command="card 5D")
    guest.until(lambda: (guest.photograph().min(2) > 240).mean() > 0.08)  # the action card's white face
    assert "Screen" not in [device["name"] for device in guest.ask()["devices"]], guest.ask()["devices"]
    assert guest.ask(command="next")["round"] == 2
    passed("it plays a round, hears a serial port and draws through KMSDRM, inside its sandbox")
    assert "running, in round 2" in guest.sh("turncrier doctor")
    passed("the doctor works beside it")


def hang(guest):
    before, process = guest.ask(command="next"), guest.unit("MainPID")
    guest.sh(f"kill -STOP {process}")
    guest.until(lambda: guest.unit("MainPID") not in (process, "0"))
    assert fight(guest.state()) == fight(before)
    assert "Watchdog timeout" in guest.sh("journalctl -u turncrier -g Watchdog")
    passed("the watchdog restarts it after a hang, at the same actor")


def upgrade(guest):
    before, release = guest.ask(), guest.sh("readlink /opt/turncrier/current")
    guest.sh("cp -r /src /broken && echo 'raise SystemExit(1)' >>/broken/companion/programs/run.py")
    assert "old version" in guest.sh(UPGRADE.format("/broken"), succeeds=False)
    assert (guest.sh("readlink /opt/turncrier/current"), fight(guest.state())) == (release, fight(before))
    passed("an upgrade that will not start leaves the old version running")
    guest.sh(UPGRADE.format("/src"))
    assert guest.sh("readlink /opt/turncrier/current") != release
    assert fight(guest.state()) == fight(before)
    passed("an upgrade keeps the fight")


def play_until_the_power_goes(guest, rng):
    """Returns the last state that was acknowledged. One more command is under way as the power goes."""
    for _ in range(rng.randint(3, 12)):
        acknowledged = guest.ask(command="next")
    assert "Not saving" not in str(acknowledged["devices"])
    guest.send({"command": "next"})
    time.sleep(rng.uniform(0, 0.15))
    guest.cut_power()
    return acknowledged


def stand_in(guest, command):
    """Have the real unit run something else, until the next boot."""
    folder = "/run/systemd/system/turncrier.service.d"
    lines = f"[Service]\\nType=simple\\nExecStart=\\nExecStart={command}\\n"
    guest.sh(f"mkdir -p {folder} && printf '{lines}' >{folder}/stand-in.conf && systemctl daemon-reload")
    guest.sh("systemctl --no-block restart turncrier")


def crash_loop(guest):
    stand_in(guest, "/bin/false")
    guest.until(lambda: int(guest.unit("NRestarts")) >= 8)
    passed("a crash loop is restarted again and again")


def switch_off(guest):
    """Only a button can make the service ask for this, so a stand-in exits with the same status."""
    stand_in(guest, '/bin/sh -c "sleep 2; exit 42"')
    assert guest.qemu.wait(300) == 0
    passed("exit status 42 powers the machine off")


def main(work):
    work.mkdir(parents=True, exist_ok=True)
    build(work)
    guest, rng = Guest(work), random.Random(1)
    try:
        install_and_play(guest)
        hang(guest)
        for cut in range(1, 11):
            acknowledged = play_until_the_power_goes(guest, rng)
            guest = Guest(work)
            resumed = guest.state()
            if resumed["revision"] == acknowledged["revision"] + 1:  # the one under way was saved too
                resumed = guest.ask(command="undo") | {"revision": acknowledged["revision"]}
            assert fight(resumed) == fight(acknowledged), (resumed, acknowledged)
            passed(f"power cut {cut}: all {acknowledged['revision']} acknowledged commands are kept")
        upgrade(guest)
        crash_loop(guest)
        switch_off(guest)
        guest = Guest(work)
        guest.sh("/opt/turncrier/uninstall.sh && test -s /var/lib/turncrier/journal.sqlite && ! test -e /opt/turncrier")
        guest.sh("/src/systemd/uninstall.sh --purge && ! test -e /var/lib/turncrier && ! id turncrier")
        passed("it uninstalls, keeping the fights unless told otherwise")
    except AssertionError:
        if guest.qemu.poll() is None:
            print(guest.sh("journalctl -u turncrier -n 40 -o cat"))
        raise
    finally:
        guest.cut_power()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
