// Only for place-and-route: puts the datapath between registers, behind two pins.
module twiddle_otbn_plain_pins (
  input  logic clk_i,
  input  logic data_i,
  output logic data_o
);

  logic [255:0] addend_i, result_o;
  logic [63:0] a_i, b_i;

  logic [383:0] chain_q, inputs_q;
  logic [255:0] outputs_q, folded_q;

  assign {addend_i, a_i, b_i} = inputs_q;
  assign data_o = folded_q[255];

  always_ff @(posedge clk_i) begin
    chain_q   <= {chain_q[382:0], data_i};
    if (data_i) inputs_q <= chain_q;
    outputs_q <= result_o;
    folded_q  <= folded_q << 1 ^ outputs_q;
  end

  twiddle_otbn_plain u_datapath (.*);

endmodule
