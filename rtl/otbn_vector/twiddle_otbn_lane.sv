// 32 bits of the vector datapath. Combinational. The two products share one multiplier, the sum and
// the difference one adder, and the three shifts one shifter.
module twiddle_otbn_lane import twiddle_otbn_pkg::*; (
  input  op_e         op_i,
  input  logic        narrow_i,  // multiply the signed low halves
  input  logic [4:0]  amount_i,
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,
  output logic [31:0] product_o,
  output logic [31:0] sum_o,
  output logic [31:0] shifted_o
);

  function automatic logic [31:0] factor(logic [31:0] value);
    return narrow_i ? {{16{value[15]}}, value[15:0]} : value;
  endfunction

  function automatic logic [31:0] mirrored(logic [31:0] value);
    for (int i = 0; i < 32; i++) mirrored[i] = value[31-i];
  endfunction

  assign product_o = factor(a_i) * factor(b_i);

  logic subtract;
  assign subtract = op_i == OpSubvec;
  for (genvar i = 0; i < 32; i += 16) begin : g_half
    assign sum_o[i+:16] = a_i[i+:16] + (b_i[i+:16] ^ {16{subtract}}) + 16'(subtract);
  end

  logic left;
  logic signed [32:0] extended;
  logic [31:0] right;
  assign left = op_i == OpLshiftvec;
  assign extended = {op_i == OpArshiftvec && b_i[31], left ? mirrored(b_i) : b_i};
  assign right = 32'(extended >>> amount_i);
  assign shifted_o = left ? mirrored(right) : right;

endmodule
