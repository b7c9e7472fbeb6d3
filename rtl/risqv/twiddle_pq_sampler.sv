// The binomial sampler. In each lane: the weight of a's low k bits less that of b's, in two's complement.
// Combinational. Modes 0 to 4 have k = 2, 3, 4, 5 and 8.
module twiddle_pq_sampler (
  input  logic [2:0]       mode_i,
  input  logic [1:0][7:0]  a_i,
  input  logic [1:0][7:0]  b_i,
  output logic [1:0][15:0] samples_o
);

  logic [7:0] mask;
  assign mask = {{3{mode_i[2]}}, mode_i >= 3'd3, mode_i >= 3'd2, mode_i >= 3'd1, 2'b11};

  function automatic logic [4:0] weight(logic [7:0] bits);
    weight = '0;
    for (int i = 0; i < 8; i++) weight += 5'(bits[i]);
  endfunction

  for (genvar i = 0; i < 2; i++) begin : g_lane
    logic [4:0] difference;
    assign difference   = weight(a_i[i] & mask) - weight(b_i[i] & mask);
    assign samples_o[i] = 16'(signed'(difference));
  end

endmodule
