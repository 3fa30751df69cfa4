"""The only two things that tests fake: the wall clock and the seed."""

import random
from datetime import datetime, timedelta

from ledger import outside


class World:
    def __init__(self, seed=0, start="2027-03-01T19:00:00+00:00"):
        self.time, self.random = datetime.fromisoformat(start), random.Random(seed)

    def install(self, setattr=setattr):
        setattr(outside, "now", self.now)
        setattr(outside, "random_bytes", self.random.randbytes)
        return self

    def now(self):
        self.pass_time(seconds=1)
        return self.time.isoformat(timespec="seconds")

    def pass_time(self, **duration):
        self.time += timedelta(**duration)
