"""The link between signer and verifier."""

from dataclasses import dataclass

from hbslab.reference.parameters import ceil_div


@dataclass(frozen=True)
class Link:
    """A frame carries up to `frame_bytes` of payload, and `overhead_bytes` more. None means one frame."""

    bits_per_second: float
    frame_bytes: int | None = None
    overhead_bytes: int = 0
    delay_seconds: float = 0

    def wire_bytes(self, payload_bytes: int) -> int:
        frames = ceil_div(payload_bytes, self.frame_bytes) if self.frame_bytes else 1
        return payload_bytes + frames * self.overhead_bytes

    def sending_seconds(self, size: int) -> float:
        return 8 * size / self.bits_per_second

    def transit_seconds(self, payload_bytes: int) -> float:
        """From the first bit sent to the last one received."""
        return self.sending_seconds(self.wire_bytes(payload_bytes)) + self.delay_seconds
