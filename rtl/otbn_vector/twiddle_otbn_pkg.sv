// The nine vector instructions, and how they are decoded.
package twiddle_otbn_pkg;

  typedef enum logic [3:0] {
    OpNone,
    OpMulvec,
    OpMulvec32,
    OpAddvec,
    OpSubvec,
    OpRshiftvec,
    OpArshiftvec,
    OpLshiftvec,
    OpBroadcast,
    OpLshi
  } op_e;

  // `top` is bit 19, the highest of a shift's amount, which must be 0.
  function automatic op_e decode(logic [6:0] funct7, logic top, logic [2:0] funct3, logic [6:0] opcode);
    if (opcode != 7'h57) return OpNone;
    casez ({funct7, top, funct3})
      11'b1111111_?_100: return OpMulvec;
      11'b1111110_?_100: return OpMulvec32;
      11'b1111111_?_101: return OpAddvec;
      11'b1111111_?_110: return OpSubvec;
      11'b1111110_0_?10: return OpRshiftvec;
      11'b1111101_0_?10: return OpArshiftvec;
      11'b1111100_0_?10: return OpLshiftvec;
      11'b1111011_?_110: return OpBroadcast;
      11'b???????_?_?11: return OpLshi;
      default:           return OpNone;
    endcase
  endfunction

endpackage
