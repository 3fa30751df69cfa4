"""The downtime rules of New Era: Sol 366."""
