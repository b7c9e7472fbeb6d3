// One word of Montgomery reduction: (value - digit·q) / 2^8 + term, where the digit is the value's low
// byte. Since q = 1 mod 2^8, that byte cancels, and no inverse of q is needed. One result a cycle,
// after 1 + Deep cycles. Multiplier and adder fit one DSP block.
module twiddle_mont_step #(
  parameter int unsigned Width       = 30,
  parameter int unsigned ValueWidth  = 34,
  parameter bit          SignedDigit = 1'b0,
  parameter bit          Deep        = 1'b0
) (
  input  logic                         clk_i,
  input  logic signed [Width-8:0]      minus_q_high_i,  // -(q - 1) / 2^8
  input  logic signed [ValueWidth-1:0] value_i,
  input  logic signed [ValueWidth-1:0] term_i,
  output logic signed [ValueWidth-1:0] value_o
);

  logic signed [8:0] digit;
  logic signed [ValueWidth-1:0] base, base_ready;
  logic signed [Width:0] product, product_ready;

  assign digit   = {SignedDigit & value_i[7], value_i[7:0]};
  assign base    = (value_i >>> 8) + term_i + $signed(ValueWidth'(digit[8]));
  assign product = minus_q_high_i * digit;

  twiddle_delay #(.Width(ValueWidth + Width + 1), .Cycles(32'(Deep))) u_split (
    .clk_i, .enable_i(1'b1), .data_i({base, product}), .data_o({base_ready, product_ready})
  );

  always_ff @(posedge clk_i) value_o <= base_ready + ValueWidth'(product_ready);

endmodule
