// (a + b) mod q, for a + b < 2q. One result a cycle, after two cycles.
module twiddle_mod_add #(
  parameter int unsigned Width = 30
) (
  input  logic             clk_i,
  input  logic [Width-1:0] q_i,
  input  logic [Width:0]   a_i,
  input  logic [Width-1:0] b_i,
  output logic [Width-1:0] sum_o
);

  logic [Width:0] whole_q, excess;
  assign excess = whole_q - {1'b0, q_i};

  always_ff @(posedge clk_i) begin
    whole_q <= a_i + {1'b0, b_i};
    sum_o   <= excess[Width] ? whole_q[Width-1:0] : excess[Width-1:0];
  end

endmodule
