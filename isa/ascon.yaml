format: 1
name: ascon
summary: An Ascon state register, lane moves and a round instruction.
description: |
  The counterpart of `keccak` for Ascon. The **state** is 5 lanes or 10 words. Lane i is the standard's
  S_i, and is words 2i (its low half) and 2i + 1.

  Lane 0 is the rate. SP 800-232 puts bytes into it least significant first, as this core does, and
  Ascon v1.2 most significant first. A move with `big` = 1 sees lane 0 with its eight bytes reversed, so
  software swaps no bytes for either.

  A memory move takes one beat for each aligned group of `mem` / 32 state words that it touches.
instructions:
  - mnemonic: asc.ld
    summary: Load state words from memory
    description: Replaces state words `first` to `first + count - 1` with the `count` words at address rs1.
    class: load
    opcode: custom-1
    fixed: {funct3: 0, "9:8": 0}
    operands: &state_range
      - rs1
      - {name: first, bits: "31:28"}
      - {name: count, bits: "27:24", min: 1}
      - &big {name: big, bits: "7:7"}
    require: ["first + count <= 10"]
    memory: [{access: read, address: rs1, bytes: "4 * count"}]
    latency: "ceil(first % (mem // 32) + count, mem // 32) + 1"
  - mnemonic: asc.ldx
    summary: XOR memory into state words
    description: XORs the `count` words at address rs1 into state words `first` to `first + count - 1`.
    class: load
    opcode: custom-1
    fixed: {funct3: 0, "9:8": 1}
    operands: *state_range
    require: ["first + count <= 10"]
    memory: [{access: read, address: rs1, bytes: "4 * count"}]
    latency: "ceil(first % (mem // 32) + count, mem // 32) + 1"
  - mnemonic: asc.st
    summary: Store state words to memory
    description: Writes state words `first` to `first + count - 1` to address rs1.
    class: store
    opcode: custom-1
    fixed: {funct3: 0, "9:8": 2}
    operands: *state_range
    require: ["first + count <= 10"]
    memory: [{access: write, address: rs1, bytes: "4 * count"}]
    latency: "ceil(first % (mem // 32) + count, mem // 32)"
  - mnemonic: asc.wr
    summary: Write a lane from two registers
    description: Sets state word `2 * lane` to rs1 and the word after it to rs2.
    class: load
    opcode: custom-1
    fixed: {funct3: 1, "9:8": 0}
    operands: &lane_write [rs1, rs2, {name: lane, bits: "31:29", max: 4}, *big]
  - mnemonic: asc.wrx
    summary: XOR two registers into a lane
    description: XORs rs1 into state word `2 * lane` and rs2 into the word after it.
    class: load
    opcode: custom-1
    fixed: {funct3: 1, "9:8": 1}
    operands: *lane_write
  - mnemonic: asc.rd
    summary: Read a state word into a register
    description: Sets rd to state word `word`.
    class: store
    opcode: custom-1
    fixed: {funct3: 2}
    operands: [rd, {name: word, bits: "31:28", max: 9}, {name: big, bits: "25:25"}]
  - mnemonic: asc.round
    summary: Apply the next `rounds` rounds
    description: |
      Applies rounds `step * rounds` to `(step + 1) * rounds - 1` of Ascon-p[12] to the state. The whole
      permutation is steps 0 to 12 / `rounds` - 1. Ascon-p[8] starts at step 4 / `rounds`.
    class: permutation
    opcode: custom-1
    fixed: {funct3: 3, "31:29": 0}
    operands: [{name: step, bits: "28:25"}]
    require: ["step < 12 // rounds"]
  - mnemonic: asc.clear
    summary: Clear the state
    description: Sets all 10 state words to zero.
    class: other
    opcode: custom-1
    fixed: {funct3: 3, "31:29": 1}
    operands: []

variants:
  - name: ascon
    summary: A 320-bit state register, lane moves and a round instruction.
    march: rv32imc
    instructions: [asc.ld, asc.ldx, asc.st, asc.wr, asc.wrx, asc.rd, asc.round, asc.clear]
    knobs:
      rounds: {values: [1, 2, 3, 4, 6, 12], default: 1, summary: Rounds per cycle}
      mem: {values: [32, 64, 128, 256], default: 64, summary: Width in bits of the coprocessor's memory port}
    state: [{name: lanes, words: 10, summary: The Ascon state}]
    behaviour: {header: ../spike-ext/ascon/ascon_unit.h, class: "hbs::AsconUnit"}
    rtl:
      module: hbs_ascon_unit
      sources:
        - ../rtl/moves/hbs_move_pkg.sv
        - ../rtl/moves/hbs_word_mover.sv
        - ../rtl/ascon/hbs_ascon_round.sv
        - ../rtl/ascon/hbs_ascon_rounds.sv
        - ../rtl/ascon/hbs_ascon_unit.sv
      ports: [instruction, result, memory, state]
    hashes: [ascon-xof, ascon-xofa, ascon-hash, ascon-xof128]
    backend: {folder: ../kernels/backends/ascon}
