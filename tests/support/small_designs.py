"""Designs of a few gates, which synthesise in a second."""

from hbslab.cost.design import Design

PORTS = "input logic clk_i, rst_ni, input logic [7:0] data_i, output logic [7:0] data_o"

MIXER = """
module mix_round (input logic [7:0] state_i, output logic [7:0] state_o);
  localparam int Turn = 3;
  assign state_o = state_i ^ ({state_i[Turn-1:0], state_i[7:Turn]} & ~{state_i[0], state_i[7:1]});
endmodule
"""

STACK = f"""
module top #(parameter int Rounds = 1) ({PORTS});
  logic [7:0] state_q, stage[Rounds+1];
  assign stage[0] = state_q;
  for (genvar i = 0; i < Rounds; i++) mix_round u_round (.state_i(stage[i]), .state_o(stage[i+1]));
  always_ff @(posedge clk_i) state_q <= stage[Rounds] ^ data_i;
  assign data_o = state_q;
endmodule
"""


def mix(state):
    def turned(by):
        return (state >> by | state << 8 - by) & 0xFF

    return state ^ (turned(3) & ~turned(1))


def design_of(folder, *texts, **options):
    folder.mkdir(parents=True, exist_ok=True)
    sources = tuple(folder / f"part{number}.sv" for number in range(len(texts)))
    for source, text in zip(sources, texts, strict=True):
        source.write_text(text)
    return Design("trial", "top", sources, **options)


def top(body):
    return f"module top ({PORTS});\n{body}\nendmodule\n"
