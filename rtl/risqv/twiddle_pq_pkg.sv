// The operations of the post-quantum units, and the constants of their rings. No unit needs more than this.
package twiddle_pq_pkg;

  // {funct7[1:0], funct3} of the instruction. NttBatchBf is one step of pq.ntt_multiple_bf.
  typedef enum logic [4:0] {
    NttSetKyber       = 5'o00, NttSetNewhope512 = 5'o01, NttSetNewhope1024 = 5'o02,
    NttSetForward     = 5'o03, NttSetInverse    = 5'o04,
    NttSetFirstRounds = 5'o05, NttSetLastRound  = 5'o06,
    NttBatchBf        = 5'o10, NttSingleBf      = 5'o11, NttUpdateM = 5'o12, NttUpdateOmega = 5'o13,
    NttMulGamma1      = 5'o14, NttMulGamma2     = 5'o15, NttUpdateGamma = 5'o16,
    NttModMul         = 5'o20, NttModAdd        = 5'o21, NttModSub  = 5'o22,
    NttBfDit          = 5'o23, NttBfDif         = 5'o24, NttMulCross = 5'o25
  } ntt_op_e;

  typedef enum logic [1:0] {FieldsBinomial, FieldsRejection, FieldsUnpack, FieldsPack} fields_op_e;

  localparam int unsigned KyberQ = 3329, NewhopeQ = 12289, MontgomeryBits = 18;

  function automatic logic [15:0] modulus(logic kyber);
    return kyber ? 16'(KyberQ) : 16'(NewhopeQ);
  endfunction

  function automatic int unsigned power(int unsigned base, int unsigned exponent, int unsigned q);
    longint unsigned result = 1;
    for (int i = 17; i >= 0; i--) begin
      result = result * result % 64'(q);
      if (exponent[i]) result = result * 64'(base) % 64'(q);
    end
    return 32'(result);
  endfunction

  // Schemes are numbered as their instructions are. Each has a root ψ of order 2n.
  function automatic int unsigned modulus_of(int scheme);
    return scheme == 0 ? KyberQ : NewhopeQ;
  endfunction

  function automatic int unsigned size_of(int scheme);
    return scheme == 0 ? 128 : scheme == 1 ? 512 : 1024;
  endfunction

  // factor·ψ^exponent in Montgomery's form, for an exponent in [-2n, 2n].
  function automatic logic [13:0] psi_power(int scheme, int exponent, int unsigned factor);
    int unsigned q = modulus_of(scheme);
    int unsigned root = power(scheme == 0 ? 17 : scheme == 1 ? 10968 : 7, exponent + 2 * size_of(scheme), q);
    return 14'(root * factor % q * power(2, MontgomeryBits, q) % q);
  endfunction

endpackage
