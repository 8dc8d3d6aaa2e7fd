format: 1
name: software
summary: The core without an extension.
description: |
  These variants add no instruction. Speed-ups are quoted against `base`.
instructions: []
variants:
  - name: base-ref
    summary: RV32IMC with plain portable C, the kind of baseline that the papers use.
    march: rv32imc
    hashes: [shake128, shake256, turboshake128, turboshake256, sha256, sha512, ascon-xof, ascon-xofa, ascon-hash, ascon-xof128]
    backend: {folder: ../kernels/backends/ref}
  - name: base
    summary: RV32IMC with the best software that we can write.
    extends: base-ref
    backend: {folder: ../kernels/backends/software}
  - name: zbb
    summary: RV32IMC and Zbb with the best software that we can write.
    extends: base
    march: rv32imc_zbb
