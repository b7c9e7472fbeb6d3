// (a - b) mod q, for a and b below q. One result a cycle, after two cycles.
module twiddle_mod_sub #(
  parameter int unsigned Width = 30
) (
  input  logic             clk_i,
  input  logic [Width-1:0] q_i,
  input  logic [Width-1:0] a_i,
  input  logic [Width-1:0] b_i,
  output logic [Width-1:0] difference_o
);

  logic [Width:0] signed_q;

  always_ff @(posedge clk_i) begin
    signed_q     <= {1'b0, a_i} - {1'b0, b_i};
    difference_o <= signed_q[Width-1:0] + (signed_q[Width] ? q_i : '0);
  end

endmodule
