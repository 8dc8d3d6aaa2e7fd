"""Inputs that a request leaves open. They come from a fixed seed, so a request always means the same run."""

import hashlib

from hbslab.workloads.request import Request


def derive(purpose: str, sample: int, size: int) -> bytes:
    return hashlib.shake_256(f"hbslab {purpose} {sample}".encode()).digest(size)


def message(request: Request) -> bytes:
    if request.message is not None:
        return request.message
    return derive("message", request.sample, request.message_bytes or 0)


def seed(request: Request, n: int) -> bytes:
    """Samples of signing and verifying share one key, because a key is slow to prepare."""
    return request.seed or derive("seed", request.sample if request.message_bytes is None else 0, 3 * n)


def randomness(request: Request, n: int) -> bytes | None:
    return request.randomness or (derive("randomness", request.sample, n) if request.hedged else None)
