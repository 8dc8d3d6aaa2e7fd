"""The instructions of isa/keccak.yaml and isa/ascon.yaml, written a third time from their prose, on bytes."""

import struct

from hbslab.reference.permutations import ascon_p, keccak_p

# The description's table of layouts, in bytes: n, the prefix's length, and the key, address and result slots.
LAYOUTS = [
    (32, 32, 32, 64, 32),
    (24, 4, 4, 28, 4),
    (16, 0, 0, 16, 48),
    (24, 0, 0, 24, 56),
    (32, 0, 0, 32, 64),
]


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def on_lanes(function, state, rounds):
    form = f"<{len(state) // 8}Q"
    return bytearray(struct.pack(form, *function(struct.unpack(form, state), rounds)))


class Unit:
    """`memory` is a bytearray, and an address is an offset into it."""

    def __init__(self, state, memory):
        self.state, self.memory = bytearray(state), bytearray(memory)

    def load(self, words, rs1, first, count, accumulate=False):
        span = slice(4 * first, 4 * (first + count))
        data = self.memory[rs1 : rs1 + 4 * count]
        words[span] = xor(words[span], data) if accumulate else data

    def store(self, words, rs1, first, count):
        self.memory[rs1 : rs1 + 4 * count] = words[4 * first : 4 * (first + count)]

    @staticmethod
    def write(words, rs1, rs2, lane, accumulate=False):
        span, data = slice(8 * lane, 8 * lane + 8), struct.pack("<II", rs1, rs2)
        words[span] = xor(words[span], data) if accumulate else data


class Keccak(Unit):
    rounds = 24

    def __init__(self, saved, memory):
        super().__init__(saved[:200], memory)
        self.buffers = bytearray(saved[200:])

    def saved(self):
        return bytes(self.state + self.buffers)

    def permute(self, rounds):
        self.state = on_lanes(keccak_p, self.state, rounds)

    def execute(self, name, **operands):
        words = self.buffers if name in ("ldb", "stb", "wrb") else self.state
        match name:
            case "ld" | "ldx" | "ldb":
                self.load(words, **operands, accumulate=name == "ldx")
            case "st" | "stb":
                self.store(words, **operands)
            case "wr" | "wrx" | "wrb":
                self.write(words, **operands, accumulate=name == "wrx")
            case "absorb" | "squeeze":
                self.move_range(name, **operands)
            case "rd":
                return struct.unpack_from("<I", words, 4 * operands["word"])[0]
            case "clear":
                self.state = bytearray(200)
            case "keep":
                self.buffers[64:] = self.state[:32]
            case "mask":
                self.buffers[64:] = xor(self.buffers[64:], self.state[:32])
            case _:
                self.start_block(name, **operands)
        return 0

    def move_range(self, name, rs1, rs2):
        first = rs2 & 63
        count = max((rs2 >> 8 & 63) - first, 0)
        extended = self.state + bytes(56)
        if name == "absorb":
            self.load(extended, rs1, first, count, accumulate=True)
        else:
            self.store(extended, rs1, first, count)
        self.state = extended[:200]

    def start_block(self, name, layout, domain, length, rate):
        n, prefix, key, address, result = LAYOUTS[layout]
        block = bytearray(200)
        if prefix:
            block[prefix - 1] = domain
        if name in ("shift", "next"):
            block[result : result + n] = self.state[:n]
        if name == "next" and prefix:
            block[address : address + n] = self.buffers[64 : 64 + n]
        elif name in ("fill", "next"):
            block[key : key + n] = self.buffers[:n]
            block[address : address + 32] = self.buffers[32:64]
        block[4 * length] |= 0x1F
        block[135 if rate else 167] |= 0x80
        self.state = block


class Ascon(Unit):
    rounds = 12

    def saved(self):
        return bytes(self.state)

    def permute(self, rounds):
        self.state = on_lanes(ascon_p, self.state, rounds)

    def execute(self, name, big=0, **operands):
        view, result = self.reordered(self.state, big), 0
        match name:
            case "ld" | "ldx":
                self.load(view, **operands, accumulate=name == "ldx")
            case "st":
                self.store(view, **operands)
            case "wr" | "wrx":
                self.write(view, **operands, accumulate=name == "wrx")
            case "rd":
                (result,) = struct.unpack_from("<I", view, 4 * operands["word"])
            case "clear":
                view = bytearray(40)
        self.state = self.reordered(view, big)
        return result

    @staticmethod
    def reordered(state, big):
        return state[7::-1] + state[8:] if big else state.copy()
