"""A DNS server on loopback. Its `names` resolve to 127.0.0.1, and no other name exists."""

import socketserver
import struct
import threading

HEADER_BYTES = 12
TYPE_A = 1
ANSWER_FLAGS = 0x8180
NXDOMAIN = 3
# A pointer to the question's name, type A, class IN, a TTL of 0, and the address.
LOOPBACK_RECORD = struct.pack("!HHHIH4B", 0xC000 | HEADER_BYTES, TYPE_A, 1, 0, 4, 127, 0, 0, 1)


def answer(query, names):
    labels = []
    at = HEADER_BYTES
    while length := query[at]:
        labels.append(query[at + 1 : at + 1 + length].decode())
        at += 1 + length
    (record_type,) = struct.unpack_from("!H", query, at + 1)
    exists = ".".join(labels) in names
    records = [LOOPBACK_RECORD] if exists and record_type == TYPE_A else []
    header = struct.pack("!5H", ANSWER_FLAGS | (0 if exists else NXDOMAIN), 1, len(records), 0, 0)
    return query[:2] + header + query[HEADER_BYTES : at + 5] + b"".join(records)


class Handler(socketserver.BaseRequestHandler):
    def handle(self):
        query, connection = self.request
        connection.sendto(answer(query, self.server.names), self.client_address)


class DnsServer(socketserver.UDPServer):
    def __init__(self, names):
        super().__init__(("127.0.0.1", 0), Handler)
        self.names = names
        self.port = self.server_address[1]
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()
