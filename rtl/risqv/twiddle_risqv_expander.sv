// Turns a compressed instruction into the long one that it stands for, and a reserved one into an illegal one.
// Combinational. Whether there is a second bank for c.flw and c.fsw is the decoder's affair.
module twiddle_risqv_expander import twiddle_risqv_pkg::*; (
  input  logic [31:0] instruction_i,
  output logic [31:0] instruction_o
);

  localparam logic [4:0] Zero = 5'd0, Ra = 5'd1, Sp = 5'd2;

  function automatic logic [31:0] i_type(opcode_e op, logic [2:0] f3, logic [4:0] rd, logic [4:0] rs1,
                                         logic [11:0] imm);
    return {imm, rs1, f3, rd, op};
  endfunction

  function automatic logic [31:0] store(opcode_e op, logic [4:0] rs1, logic [4:0] rs2, logic [11:0] imm);
    return {imm[11:5], rs2, rs1, 3'd2, imm[4:0], op};
  endfunction

  logic [15:0] c;
  logic [4:0] rd, rs2, high, low;  // the full register fields, and the short ones for x8 to x15
  logic [11:0] small_imm, word_offset;

  assign c           = instruction_i[15:0];
  assign {rd, rs2}   = c[11:2];
  assign high        = {2'b01, c[9:7]};
  assign low         = {2'b01, c[4:2]};
  assign small_imm   = 12'(signed'({c[12], c[6:2]}));
  assign word_offset = 12'({c[5], c[12:10], c[6], 2'b0});

  always_comb begin
    instruction_o = '0;
    unique casez ({c[1:0], c[15:13]})
      5'b00_000: if (c[12:5] != '0) begin
        instruction_o = i_type(OpImm, 3'd0, low, Sp, 12'({c[10:7], c[12:11], c[5], c[6], 2'b0}));
      end
      5'b00_01?: instruction_o = i_type(c[13] ? OpLoadFp : OpLoad, 3'd2, low, high, word_offset);
      5'b00_11?: instruction_o = store(c[13] ? OpStoreFp : OpStore, high, low, word_offset);
      5'b01_0?0: instruction_o = i_type(OpImm, 3'd0, rd, c[14] ? Zero : rd, small_imm);
      5'b01_?01: instruction_o = {c[12], c[8], c[10:9], c[6], c[7], c[2], c[11], c[5:3], {9{c[12]}},
                                  c[15] ? Zero : Ra, OpJal};
      5'b01_011: if (small_imm != '0) begin
        instruction_o = rd == Sp ? i_type(OpImm, 3'd0, Sp, Sp, {{3{c[12]}}, c[4:3], c[5], c[2], c[6], 4'b0})
                                 : {20'(signed'(small_imm)), rd, OpLui};
      end
      5'b01_100: begin
        if (c[11:10] == 2'b10) begin
          instruction_o = i_type(OpImm, 3'd7, high, high, small_imm);
        end else if (!c[12] && !c[11]) begin
          instruction_o = i_type(OpImm, 3'd5, high, high, {1'b0, c[10], 5'b0, rs2});
        end else if (!c[12]) begin  // sub, xor, or, and
          instruction_o = i_type(OpReg, {|c[6:5], c[6], &c[6:5]}, high, high, {1'b0, ~|c[6:5], 5'b0, low});
        end
      end
      5'b01_11?: instruction_o = {{4{c[12]}}, c[6:5], c[2], Zero, high, 2'b0, c[13], c[11:10], c[4:3], c[12],
                                  OpBranch};
      5'b10_000: if (!c[12]) instruction_o = i_type(OpImm, 3'd1, rd, rd, 12'(rs2));
      5'b10_01?: if (c[13] || rd != Zero) begin
        instruction_o = i_type(c[13] ? OpLoadFp : OpLoad, 3'd2, rd, Sp, 12'({c[3:2], c[12], c[6:4], 2'b0}));
      end
      5'b10_100: begin
        if (rs2 != Zero) instruction_o = i_type(OpReg, 3'd0, rd, c[12] ? rd : Zero, 12'(rs2));
        else if (rd != Zero) instruction_o = i_type(OpJalr, 3'd0, c[12] ? Ra : Zero, rd, '0);
        else if (c[12]) instruction_o = i_type(OpSystem, 3'd0, Zero, Zero, 12'd1);
      end
      5'b10_11?: instruction_o = store(c[13] ? OpStoreFp : OpStore, Sp, rs2, 12'({c[8:7], c[12:9], 2'b0}));
      5'b11_???: instruction_o = instruction_i;
      default: ;
    endcase
  end

endmodule
