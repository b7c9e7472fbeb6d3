// Only for place-and-route: the core has more ports than the package has pins. Each input comes from a
// register and each output goes to one, as with memories beside it, so the clock covers both buses.
module twiddle_risqv_pins #(
  parameter bit Arithmetic = 1,
  parameter bit BitReverse = 1,
  parameter bit Mac        = 1,
  parameter bit Keccak     = 1,
  parameter bit Sampler    = 1,
  parameter bit Plus       = 1
) (
  input  logic clk_i,
  input  logic rst_ni,
  input  logic data_i,
  output logic data_o
);

  logic [31:0] instr_addr_o, instr_rdata_i, data_addr_o, data_wdata_o, data_rdata_i, irq_i;
  logic [4:0] irq_id_o;
  logic [3:0] data_be_o;
  logic instr_req_o, instr_gnt_i, instr_rvalid_i, data_req_o, data_gnt_i, data_rvalid_i, data_we_o;
  logic irq_ack_o, fetch_enable_i, core_sleep_o;
  logic [32:0] unused_trace;

  logic [100:0] inputs_q;
  logic [109:0] outputs_q, folded_q;

  assign {instr_gnt_i, instr_rvalid_i, instr_rdata_i, data_gnt_i, data_rvalid_i, data_rdata_i, irq_i,
          fetch_enable_i} = inputs_q;
  assign data_o = folded_q[109];

  always_ff @(posedge clk_i) begin
    inputs_q  <= {inputs_q[99:0], data_i};
    outputs_q <= {instr_req_o, instr_addr_o, data_req_o, data_we_o, data_be_o, data_addr_o, data_wdata_o,
                  irq_ack_o, irq_id_o, core_sleep_o};
    folded_q  <= folded_q << 1 ^ outputs_q;
  end

  twiddle_risqv #(
    .Arithmetic(Arithmetic), .BitReverse(BitReverse), .Mac(Mac), .Keccak(Keccak), .Sampler(Sampler), .Plus(Plus)
  ) u_core (
    .boot_addr_i  (32'h8000_0000),
    .mtvec_addr_i (32'h8000_0100),
    .hart_id_i    (32'h0),
    .trace_valid_o(unused_trace[32]),
    .trace_pc_o   (unused_trace[31:0]),
    .*
  );

endmodule
