// The datapath of Urquhart's nine instructions for OTBN. Combinational: it sits between the read
// ports of the register files and the write port, and its time depends on no operand.
module twiddle_otbn_vector import twiddle_otbn_pkg::*; (
  input  logic [31:0]  instr_i,
  input  logic [255:0] a_i,       // the wide register that bits 19 to 15 name
  input  logic [255:0] b_i,       // the wide register that bits 24 to 20 name
  input  logic [31:0]  scalar_i,  // the general register that bits 24 to 20 name
  output logic         valid_o,   // the instruction is one of the nine
  output logic [255:0] result_o   // for the wide register that bits 11 to 7 name
);

  op_e op;
  logic [255:0] product, sum, shifted, funnel, unused_funnel;
  logic unused_instr;

  assign op = decode(instr_i[31:25], instr_i[19], instr_i[14:12], instr_i[6:0]);
  assign valid_o = op != OpNone;
  assign unused_instr = ^{instr_i[24:20], instr_i[11:7]};

  for (genvar i = 0; i < 256; i += 32) begin : g_lane
    twiddle_otbn_lane u_lane (
      .op_i     (op),
      .narrow_i (instr_i[25]),  // not from `op`: the multipliers are the longest path
      .amount_i (instr_i[18:14]),
      .a_i      (a_i[i+:32]),
      .b_i      (b_i[i+:32]),
      .product_o(product[i+:32]),
      .sum_o    (sum[i+:32]),
      .shifted_o(shifted[i+:32])
    );
  end

  assign {funnel, unused_funnel} = {a_i, b_i} << {instr_i[31:25], instr_i[14]};

  always_comb begin
    case (op)
      OpMulvec, OpMulvec32:                   result_o = product;
      OpAddvec, OpSubvec:                     result_o = sum;
      OpRshiftvec, OpArshiftvec, OpLshiftvec: result_o = shifted;
      OpBroadcast:                            result_o = {8{scalar_i}};
      default:                                result_o = funnel;
    endcase
  end

endmodule
