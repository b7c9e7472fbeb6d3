// Only for place-and-route: puts the datapath between registers, behind two pins.
module twiddle_otbn_vector_pins (
  input  logic clk_i,
  input  logic data_i,
  output logic data_o
);

  logic [255:0] a_i, b_i, result_o;
  logic [31:0] instr_i, scalar_i;
  logic valid_o;

  logic [575:0] chain_q, inputs_q;
  logic [256:0] outputs_q, folded_q;

  assign {instr_i, scalar_i, a_i, b_i} = inputs_q;
  assign data_o = folded_q[256];

  always_ff @(posedge clk_i) begin
    chain_q   <= {chain_q[574:0], data_i};
    if (data_i) inputs_q <= chain_q;
    outputs_q <= {valid_o, result_o};
    folded_q  <= folded_q << 1 ^ outputs_q;
  end

  twiddle_otbn_vector u_datapath (.*);

endmodule
