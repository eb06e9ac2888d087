"""A TCP relay between two loopback ports, which can fail as a network does."""

import contextlib
import select
import socket
import socketserver
import threading


class Relay(socketserver.ThreadingTCPServer):
    """Passes bytes on while `is_flowing` is set. Use it in a `with` block."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.target_port, self.port = target_port, self.server_address[1]
        self.is_flowing = threading.Event()
        self.is_flowing.set()
        self.marker, self.delivers, self.cuts = None, False, 0
        self.connections = 0
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def cut_at(self, marker, delivers):
        """Cuts the next connection that sends these bytes: before they arrive, or, with
        `delivers`, once the answer to them has come."""
        self.delivers, self.marker = delivers, marker

    def __exit__(self, *_):
        self.is_flowing.set()
        self.shutdown()
        self.server_close()


class Forwarder(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connections += 1
        address = ("127.0.0.1", self.server.target_port)
        with contextlib.suppress(OSError), socket.create_connection(address) as target:
            while self.forward(self.request, target):
                pass

    def forward(self, source, target):
        relay = self.server
        sender = select.select([source, target], [], [])[0][0]
        relay.is_flowing.wait()
        data = sender.recv(65536)
        if sender is source and relay.marker and relay.marker in data:
            relay.marker = None
            relay.cuts += 1
            if relay.delivers:
                target.sendall(data)
                target.recv(65536)
            return False
        (target if sender is source else source).sendall(data)
        return bool(data)
