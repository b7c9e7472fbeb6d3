// The low word of a product in the same cycle, and the high word in the fifth, whatever the operands.
module twiddle_risqv_multiplier (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        high_i,  // with steady operands, until taken_i
  input  logic        taken_i,
  input  logic [1:0]  funct3_i,
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,
  output logic [31:0] low_o,
  output logic [31:0] high_o,
  output logic        done_o
);

  // Steps 0 to 3 multiply halves: low·low, high·low, low·high, high·high.
  logic [2:0] step_q;
  logic signed [16:0] left, right;
  logic signed [33:0] sum_q, carried;

  assign left    = step_q[0] ? {funct3_i != 2'd3 && a_i[31], a_i[31:16]} : {1'b0, a_i[15:0]};
  assign right   = step_q[1] ? {funct3_i == 2'd1 && b_i[31], b_i[31:16]} : {1'b0, b_i[15:0]};
  assign carried = step_q[0] ? sum_q >>> 16 : step_q[1] ? sum_q : 34'sd0;
  assign low_o   = a_i * b_i;
  assign high_o  = sum_q[31:0];
  assign done_o  = step_q[2];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) step_q <= '0;
    else if (taken_i) step_q <= '0;
    else if (high_i && !done_o) step_q <= step_q + 3'd1;
  end

  always_ff @(posedge clk_i) begin
    if (high_i && !done_o) sum_q <= carried + 34'(left) * 34'(right);
  end

endmodule
