// RV32I's arithmetic and its branch conditions, by funct3. Combinational.
module twiddle_risqv_alu (
  input  logic [2:0]  funct3_i,
  input  logic        alternate_i,
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,
  output logic [31:0] result_o,
  output logic        taken_o
);

  function automatic logic [31:0] mirrored(logic [31:0] word);
    for (int i = 0; i < 32; i++) mirrored[i] = word[31-i];
  endfunction

  logic below, is_unsigned, less;
  logic [31:0] shifted;

  assign is_unsigned = funct3_i[2] ? funct3_i[1] : funct3_i[0];
  assign below       = a_i < b_i;
  assign less        = below ^ (!is_unsigned && a_i[31] != b_i[31]);
  assign taken_o     = (funct3_i[2] ? less : a_i == b_i) ^ funct3_i[0];
  assign shifted     = 32'(signed'({alternate_i && a_i[31], funct3_i[2] ? a_i : mirrored(a_i)}) >>> b_i[4:0]);

  always_comb begin
    unique case (funct3_i)
      3'd0:       result_o = a_i + (b_i ^ {32{alternate_i}}) + 32'(alternate_i);
      3'd1:       result_o = mirrored(shifted);
      3'd2, 3'd3: result_o = 32'(less);
      3'd4:       result_o = a_i ^ b_i;
      3'd5:       result_o = shifted;
      3'd6:       result_o = a_i | b_i;
      default:    result_o = a_i & b_i;
    endcase
  end

endmodule
