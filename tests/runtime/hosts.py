"""Hosts for tests that cut a link. Each has a network namespace of its own, with no route out."""

import shutil
import signal
import subprocess

from tests.processes import signal_tree


def can_make_hosts():
    commands = ["unshare", "--net", "--mount", "ip", "link", "add", "switch", "type", "bridge"]
    has_tools = all(map(shutil.which, ["unshare", "nsenter", "ip"]))
    return has_tools and subprocess.run(commands, capture_output=True).returncode == 0


class Host:
    """The first host holds the switch, to which the others are linked. Each has its own `private` folder."""

    def __init__(self, number, private, first=None):
        self.address = f"192.0.2.{number}"  # a range that is reserved for examples
        script = 'ip link set lo up && mkdir -p "$0" && mount -t tmpfs none "$0" && echo && exec cat'
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._holder = subprocess.Popen(["unshare", "--net", "--mount", "sh", "-c", script, private], **pipes)
        assert self._holder.stdout.readline()
        self.prefix = ["nsenter", "--net", "--mount", "--wd=.", "--target", str(self._holder.pid)]
        self._started = []
        self._first, self._port = first, f"port{number}"
        if first:
            first.ip(f"link add {self._port} type veth peer name eth0 netns {self._holder.pid}")
            first.ip(f"link set {self._port} master eth0 up")
        else:
            self.ip("link add eth0 address 02:00:00:00:00:01 type bridge")
        self.ip(f"address add {self.address}/24 dev eth0")
        self.ip("link set eth0 up")

    def ip(self, words):
        subprocess.run([*self.prefix, "ip", *words.split()], check=True)

    def set_link(self, state):
        self._first.ip(f"link set {self._port} {state}")

    def start(self, *command, **options):
        self._started.append(process := subprocess.Popen([*self.prefix, *map(str, command)], **options))
        return process

    def close(self):
        for process in self._started:
            if process.poll() is None:
                signal_tree([process.pid], signal.SIGKILL)
            process.communicate()
        self._holder.communicate()
