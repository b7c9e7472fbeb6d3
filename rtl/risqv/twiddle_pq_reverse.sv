// The offset in bytes of the halfword whose index has the low 8, 9 or 10 bits reversed. Combinational.
module twiddle_pq_reverse (
  input  logic [1:0]  size_i,  // 0 to 2, for 256, 512 and 1024 coefficients
  input  logic [9:0]  index_i,
  output logic [10:0] offset_o
);

  logic [9:0] reversed;

  for (genvar i = 0; i < 10; i++) begin : g_bit
    assign reversed[i] = index_i[9-i];
  end

  assign offset_o = {size_i[1] ? reversed : size_i[0] ? reversed >> 1 : reversed >> 2, 1'b0};

endmodule
