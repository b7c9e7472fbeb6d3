// The execute stage's units that give their result here, and what it asks of memory. Only the multiplier and
// the divider keep state.
module twiddle_risqv_execute import twiddle_pq_pkg::*, twiddle_risqv_pkg::*; #(
  parameter bit BitReverse = 1,
  parameter bit Mac        = 1,
  parameter bit Sampler    = 1,
  parameter bit Plus       = 1
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  work_t       work_i,
  input  logic        taken_i,
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,
  input  logic [31:0] c_i,
  input  logic [31:0] csr_i,
  output logic [31:0] result_o,
  output logic        busy_o,
  output logic        branch_taken_o,

  output logic [2:0]  size_o,  // as funct3 of a load or store
  output logic [31:0] address_o,
  output logic [31:0] data_o
);

  unit_t unit;
  logic [31:0] alu, low, high, quotient, mac, samples, fields, accepted;
  logic [10:0] reversed;
  logic high_done, quotient_done;

  assign unit = work_i.unit;

  twiddle_risqv_alu u_alu (
    .funct3_i(work_i.funct3), .alternate_i(work_i.alternate), .a_i, .b_i, .result_o(alu), .taken_o(branch_taken_o)
  );

  twiddle_risqv_multiplier u_multiplier (
    .clk_i, .rst_ni, .high_i(unit.mulh), .taken_i, .funct3_i(work_i.funct3[1:0]), .a_i, .b_i,
    .low_o(low), .high_o(high), .done_o(high_done)
  );

  twiddle_risqv_divider u_divider (
    .clk_i, .rst_ni, .valid_i(unit.div), .taken_i, .funct3_i(work_i.funct3[1:0]), .a_i, .b_i,
    .result_o(quotient), .done_o(quotient_done)
  );

  if (BitReverse) begin : g_reverse
    twiddle_pq_reverse u_reverse (.size_i(work_i.funct3[1:0]), .index_i(b_i[9:0]), .offset_o(reversed));
  end else begin : g_no_reverse
    assign reversed = '0;
  end

  if (Mac) begin : g_mac
    twiddle_pq_mac u_mac (.a_i, .b_i, .c_i, .sums_o(mac));
  end else begin : g_no_mac
    assign mac = '0;
  end

  if (Sampler) begin : g_sampler
    twiddle_pq_sampler u_sampler (
      .mode_i(work_i.funct3), .a_i({a_i[23:16], a_i[7:0]}), .b_i({b_i[23:16], b_i[7:0]}), .samples_o(samples)
    );
  end else begin : g_no_sampler
    assign samples = '0;
  end

  if (Plus) begin : g_fields
    logic [6:0] funct7;
    assign funct7 = work_i.immediate[11:5];
    twiddle_pq_fields u_fields (
      .op_i(fields_op_e'({funct7[6], funct7[6] ? funct7[5] : funct7[4]})), .width_i(work_i.funct3),
      .position_i(funct7[4:0]), .a_i, .b_i, .c_i, .result_o(fields), .accepted_o(accepted)
    );
  end else begin : g_no_fields
    assign {fields, accepted} = '0;
  end

  assign result_o = {32{unit.alu}} & alu | {32{unit.mul}} & low | {32{unit.mulh}} & high
                  | {32{unit.div}} & quotient | {32{unit.csr}} & csr_i | {32{unit.mac}} & mac
                  | {32{unit.sampler}} & samples | {32{unit.fields}} & fields;
  assign busy_o   = unit.mulh && !high_done || unit.div && !quotient_done;

  logic [11:0] offset;
  assign offset    = unit.reversed ? 12'(reversed) : work_i.immediate;
  assign size_o    = unit.reversed ? 3'd1 : unit.rejection ? 3'd2 : work_i.funct3;
  assign address_o = unit.rejection ? c_i : a_i + 32'(signed'(offset));
  assign data_o    = unit.reversed ? c_i : unit.rejection ? accepted : b_i;

  logic unused;
  assign unused = ^{work_i, unit};

endmodule
