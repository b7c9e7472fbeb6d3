// Gives an instruction its three operands, forwarded from those in flight, and says if one is yet to be made.
// Combinational.
module twiddle_risqv_operands import twiddle_risqv_pkg::*; #(
  parameter bit Arithmetic = 1,
  parameter bit Keccak     = 1
) (
  input  reg_t [2:0]       sources_i,
  input  logic [2:0][31:0] x_i,
  input  logic [1:0][31:0] f_i,
  input  write_t           executed_i,
  input  write_t [2:0]     writes_i,
  input  reg_t [3:0]       owed_i,  // destinations whose values come in a later cycle
  input  logic             state_owed_i,
  output logic [2:0][31:0] operands_o,
  output logic             missing_o
);

  localparam logic [63:0] InState = Keccak ? keccak_regs() : '0;

  logic [2:0] missing;

  for (genvar i = 0; i < 3; i++) begin : g_operand
    reg_t source;
    assign source = sources_i[i];

    always_comb begin
      missing[i] = state_owed_i && InState[source];
      for (int j = 0; j < 4; j++) missing[i] |= source != NoReg && source == owed_i[j];

      if (source == NoReg) operands_o[i] = '0;
      else if (source == executed_i.index) operands_o[i] = executed_i.value;
      else if (source == writes_i[0].index) operands_o[i] = writes_i[0].value;
      else if (Arithmetic && source == writes_i[1].index) operands_o[i] = writes_i[1].value;
      else if (Arithmetic && source == writes_i[2].index) operands_o[i] = writes_i[2].value;
      else if (source[5] && (i == 1 || i == 0 && Arithmetic)) operands_o[i] = f_i[i%2];
      else operands_o[i] = x_i[i];
    end
  end

  assign missing_o = missing != '0;

endmodule
