// Our own instructions, which go between two lanes and two neighbouring fields of a bit string. Combinational.
// The string is {b, a}, and positions count pairs of bits. Ops has a bit for each fields_op_e that is built.
module twiddle_pq_fields import twiddle_pq_pkg::*; #(
  parameter logic [3:0] Ops = 4'hf
) (
  input  fields_op_e       op_i,
  input  logic [2:0]       width_i,     // 1, 4, 5, 10, 11 or 12 bits; for FieldsBinomial, η - 2
  input  logic [4:0]       position_i,  // signed for FieldsPack; the others use four bits
  input  logic [31:0]      a_i,
  input  logic [1:0][15:0] b_i,
  input  logic [1:0][15:0] c_i,
  output logic [31:0]      result_o,
  output logic [31:0]      accepted_o  // for FieldsRejection: the candidates below q come first
);

  localparam int Widths[6] = '{1, 4, 5, 10, 11, 12};

  logic [23:0] window, joined;
  logic [1:0][15:0] split, noisy;
  logic [31:0] placed, advanced;
  logic [1:0] below;

  assign window = 24'({b_i, a_i} >> {position_i[3:0], 1'b0});

  always_comb begin
    {split, joined} = '0;
    for (int i = 0; i < 6; i++) begin
      logic [23:0] mask;
      mask = (24'd1 << Widths[i]) - 24'd1;
      if (width_i == 3'(i)) begin
        split  = {16'(window >> Widths[i] & mask), 16'(window & mask)};
        joined = (24'(b_i[1]) & mask) << Widths[i] | 24'(b_i[0]) & mask;
      end
    end
  end

  assign placed = a_i | 32'(88'(joined) << {~position_i[4], position_i[3:0], 1'b0} >> 32);

  function automatic logic [2:0] weight(logic [2:0] bits);
    return 3'(bits[0]) + 3'(bits[1]) + 3'(bits[2]);
  endfunction

  for (genvar i = 0; i < 2; i++) begin : g_lane
    logic [2:0] plus, minus, sample;
    assign {minus, plus} = width_i[0] ? window[6*i+:6] : {1'b0, window[4*i+2+:2], 1'b0, window[4*i+:2]};
    assign sample   = weight(plus) - weight(minus);
    assign noisy[i] = c_i[i] + 16'(signed'(sample));
    assign below[i] = window[12*i+:12] < 12'(KyberQ);
  end

  logic [31:0] one_on, two_on;
  assign one_on     = c_i + 32'd2;
  assign two_on     = c_i + 32'd4;
  assign advanced   = &below ? two_on : |below ? one_on : c_i;
  assign accepted_o = Ops[FieldsRejection] ? {16'(window[23:12]), 16'(below[0] ? window[11:0] : window[23:12])} : '0;

  always_comb begin
    result_o = '0;
    if (Ops[FieldsBinomial] && op_i == FieldsBinomial) result_o = noisy;
    if (Ops[FieldsRejection] && op_i == FieldsRejection) result_o = advanced;
    if (Ops[FieldsUnpack] && op_i == FieldsUnpack) result_o = split;
    if (Ops[FieldsPack] && op_i == FieldsPack) result_o = placed;
  end

endmodule
