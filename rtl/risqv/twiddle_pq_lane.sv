// One butterfly mod 3329 or 12289, with Montgomery's multiplication for R = 2^18. It takes an operation each
// cycle, and gives the results late in the second cycle after it.
module twiddle_pq_lane import twiddle_pq_pkg::*; (
  input  logic        clk_i,
  input  lane_op_e    op_i,
  input  logic        kyber_i,
  input  logic [15:0] a_i,
  input  logic [15:0] b_i,
  input  logic [15:0] w_i,
  output logic [15:0] first_o,
  output logic [15:0] second_o
);

  localparam int unsigned R = 1 << MontgomeryBits;
  localparam logic [17:0] KyberInverse   = 18'(power(KyberQ, R / 2 - 1, R));
  localparam logic [17:0] NewhopeInverse = 18'(power(NewhopeQ, R / 2 - 1, R));

  function automatic logic [15:0] modulus(logic kyber);
    return kyber ? 16'(KyberQ) : 16'(NewhopeQ);
  endfunction

  // For x below 2q.
  function automatic logic [15:0] reduce_high(logic [15:0] x, logic [15:0] q);
    logic [16:0] less = {1'b0, x} - {1'b0, q};
    return less[16] ? x : less[15:0];
  endfunction

  // For x in [-q, q).
  function automatic logic [15:0] reduce_low(logic [15:0] x, logic [15:0] q);
    return x + (x[15] ? q : '0);
  endfunction

  logic [15:0] difference, left, right, kept_1q, kept_2q, quotient_q, product, addend;
  logic [31:0] product_q, multiple;
  logic [17:0] m;
  logic [1:0] kyber_q, adds_q, dit_q;

  assign difference = a_i - b_i + modulus(kyber_i);
  assign left       = op_i == LaneDif ? difference : b_i;
  assign right      = op_i == LaneMul ? a_i : w_i;

  // m·q agrees with the product in the low 18 bits, so the high parts differ by product / R exactly.
  assign m        = product_q[17:0] * (kyber_q[0] ? KyberInverse : NewhopeInverse);
  assign multiple = 32'(m) * 32'(modulus(kyber_q[0]));

  always_ff @(posedge clk_i) begin
    kyber_q   <= {kyber_q[0], kyber_i};
    adds_q    <= {adds_q[0], op_i inside {LaneDit, LaneMul}};
    dit_q     <= {dit_q[0], op_i == LaneDit};
    product_q <= 32'(left) * 32'(right);
    unique case (op_i)
      LaneDif, LaneAdd: kept_1q <= a_i + b_i;
      LaneSub:          kept_1q <= difference;
      LaneMul:          kept_1q <= '0;
      default:          kept_1q <= a_i;
    endcase
    kept_2q    <= kept_1q;
    quotient_q <= 16'(product_q[31:18]) - 16'(multiple[31:18]);
  end

  assign product  = reduce_low(quotient_q, modulus(kyber_q[1]));
  assign addend   = adds_q[1] ? product : '0;
  assign first_o  = reduce_high(kept_2q + addend, modulus(kyber_q[1]));
  assign second_o = dit_q[1] ? reduce_low(kept_2q - product, modulus(kyber_q[1])) : product;

  logic unused;
  assign unused = ^multiple[17:0];

endmodule
