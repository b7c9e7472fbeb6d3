// A yardstick: a 64×64 multiplier into a 256-bit adder. Combinational. OTBN's bn.mulqacc does this in
// one cycle, and selects and shifts besides, so logic that is no slower than this fits its clock.
module twiddle_otbn_plain (
  input  logic [63:0]  a_i,
  input  logic [63:0]  b_i,
  input  logic [255:0] addend_i,
  output logic [255:0] result_o
);

  assign result_o = addend_i + 256'(a_i) * 256'(b_i);

endmodule
