"""Two drivers on two hosts, one of which loses its link. Run it in a new network namespace, as root.

this host: the S3 server, the second driver   <-- veth -->   a host of its own: the first driver
"""

import contextlib
import os
import socket
import subprocess
import sys
import threading

from tests.store.s3_servers import Mock, Place, client_for, seaweed, variables_for

HERE, THERE = "192.0.2.1", "192.0.2.2"
DRIVER = """if True:
    import sys, gridmill
    from gridmill.store import lease, s3
    lease.LEASE_SECONDS = 2.0
    write = s3.S3Folder.write

    def wait_for_the_test():
        print(flush=True)
        input()

    def write_after_the_cut(folder, name, *chunks):
        if name == "manifest.json":
            wait_for_the_test()
        write(folder, name, *chunks)

    if sys.argv[2] == "1":
        wait_for_the_test()
        s3.S3Folder.write = write_after_the_cut
    gridmill.generate("sudoku", n=20, seed=int(sys.argv[2]), out=sys.argv[1], overwrite=True, engine="inline")
"""


def relay(listener, port):
    """Lets the other host reach a server that listens only on loopback."""

    def pump(source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    while True:
        ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
        for pair in (ends, ends[::-1]):
            threading.Thread(target=pump, args=pair, daemon=True).start()


def ip(words, host=None):
    subprocess.run([*(["nsenter", "-n", "-t", str(host)] if host else []), "ip", *words.split()], check=True)


def overtake(port):
    place = Place(client_for(port))
    driver = [sys.executable, "-c", DRIVER, place.uri]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    first = subprocess.Popen(
        ["unshare", "-n", *driver, "1"], env=os.environ | variables_for(80, HERE), **pipes
    )

    first.stdout.readline()
    ip(f"link add here type veth peer name there netns {first.pid}")
    for name, address, host in [("here", HERE, None), ("there", THERE, first.pid)]:
        ip(f"address add {address}/24 dev {name}", host)
        ip(f"link set {name} up", host)
    threading.Thread(target=relay, args=(socket.create_server((HERE, 80)), port), daemon=True).start()
    print(file=first.stdin, flush=True)

    first.stdout.readline()
    ip("link set here down")
    print(file=first.stdin, flush=True)
    subprocess.run([*driver, "2"], env=os.environ | variables_for(port), check=True)
    finished = place.objects()
    ip("link set here up")

    errors = first.communicate()[1]
    changed = {name for name, _ in place.objects().items() ^ finished.items() if "/lock-" not in name}
    assert not changed, changed
    assert "another gridmill has taken over" in errors, errors


if __name__ == "__main__":
    ip("link set lo up")
    with seaweed() if sys.argv[1] == "real" else contextlib.nullcontext(Mock().port) as server_port:
        overtake(server_port)
