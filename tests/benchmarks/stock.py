"""A first open the stock way: CSafeLoader, a signature check, an aggregate saved and replayed."""

import base64
import hashlib
import json
import sys
import tempfile
from pathlib import Path

import yaml
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from nacl.signing import VerifyKey


class Campaign(Aggregate):
    def __init__(self):
        self.events = 0

    @event("Recorded")
    def record(self, entry):
        self.events += len(entry["events"])


def first_open(folder, database):
    app = Application({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": database})
    campaign = Campaign()
    for path in sorted(folder.rglob("*.yaml")):
        for entry in yaml.load(path.read_bytes(), yaml.CSafeLoader):
            del entry["id"]
            signature = base64.b64decode(entry.pop("sig"))
            body = json.dumps(entry, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            id = hashlib.sha256(body.encode()).digest()
            VerifyKey(bytes.fromhex(entry["device"])).verify(id, signature)
            campaign.record(entry)
        app.save(campaign)
    return app.repository.get(campaign.id).events


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(first_open(Path(sys.argv[1]), f"{scratch}/stock.db"))
