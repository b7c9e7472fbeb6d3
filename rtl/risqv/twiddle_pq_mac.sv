// In each lane, a·b + c mod 2^16. Combinational.
module twiddle_pq_mac (
  input  logic [1:0][15:0] a_i,
  input  logic [1:0][15:0] b_i,
  input  logic [1:0][15:0] c_i,
  output logic [1:0][15:0] sums_o
);

  for (genvar i = 0; i < 2; i++) begin : g_lane
    assign sums_o[i] = a_i[i] * b_i[i] + c_i[i];
  end

endmodule
